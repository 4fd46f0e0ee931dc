"""The stories that are found in a wire, and the articles that have been placed in them.

A *candidate* is a group of articles that seem to tell one story. It is *suggested*, and given a
name, once several outlets have kept reporting it.
"""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from storysofar.engine.domain.article_versions import ArticleVersions

# What routing does about finding stories.
Discovery = Literal["off", "suggest", "follow"]
# A "removed" candidate only remembers the articles that an editor took out of another.
CandidateState = Literal["open", "followed", "dismissed", "removed"]
# It started its candidate, was like it, came with a like candidate, or was put there by an editor.
Reason = Literal["first", "alike", "merged", "editor"]
ShownState = Literal["suggested", "followed", "dismissed"]
_SHOWN_STATES: dict[CandidateState, ShownState] = {"followed": "followed", "dismissed": "dismissed"}


@dataclass(frozen=True, slots=True)
class Profile:
    """What an article or a candidate is about, in words and in meaning."""

    terms: dict[str, float]
    vector: bytes  # the encoder's, as little-endian 16-bit floats


@dataclass(frozen=True, slots=True)
class Headline:
    """An article's title or, if it has none, its first sentence."""

    text: str
    article_id: str
    outlet: str
    url: str | None
    day: date
    moment: float
    is_comment: bool = False


@dataclass(frozen=True, slots=True)
class Member:
    """An article's place in a candidate."""

    candidate: str
    headline: Headline
    profile: Profile
    version: str
    reason: Reason
    shared: tuple[str, ...] = ()  # its chief words that the candidate had too
    # The wire forgets a text in a week, so it is kept here until a story has it.
    versions: ArticleVersions | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """Its size in bytes is bounded, however many articles it has."""

    id: str
    profile: Profile = field(default_factory=lambda: Profile({}, b""))
    size: int = 0
    first: date = date.max
    last: date = date.min
    outlets: dict[str, int] = field(default_factory=dict)
    moments: tuple[float, ...] = ()  # of its latest articles, newest first
    typical: tuple[Headline, ...] = ()  # the best to stand for it first
    latest: tuple[Headline, ...] = ()  # newest first

    name: str = ""
    former_names: tuple[str, ...] = ()  # its own, and those of the suggestions that it took in
    state: CandidateState = "open"
    edited: bool = False  # an editor has decided on it, so it is never merged away
    epoch: int = 0  # of the story that follows it, which has its name
    unfilled: bool = False  # that story may still lack some of its articles


@dataclass(frozen=True, slots=True)
class FoundStory:
    story: str
    title: str  # quoted from a headline
    size: int
    first: date
    last: date
    outlets: tuple[str, ...]  # those with the most articles first
    latest: tuple[Headline, ...]
    state: ShownState = "suggested"
    articles: tuple[str, ...] = ()  # their ids, which only `discover` gives

    @classmethod
    def of(cls, candidate: Candidate) -> "FoundStory":
        outlets = sorted(candidate.outlets, key=lambda each: (-candidate.outlets[each], each))
        return cls(
            candidate.name,
            candidate.typical[0].text if candidate.typical else "",
            candidate.size,
            candidate.first,
            candidate.last,
            tuple(outlets),
            candidate.latest,
            _SHOWN_STATES.get(candidate.state, "suggested"),
        )


@dataclass(frozen=True, slots=True)
class FoundArticle:
    headline: Headline
    why: str

    @classmethod
    def of(cls, member: Member) -> "FoundArticle":
        words = ", ".join(member.shared)
        alike = f"shares these words with the story: {words}" if words else "is close in meaning"
        why = {
            "first": "It was the first to arrive.",
            "alike": f"It {alike}.",
            "merged": f"It came in a group of articles on the same subject, and {alike}.",
            "editor": "An editor put it here.",
        }
        return cls(member.headline, why[member.reason])
