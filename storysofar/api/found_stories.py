"""`FoundStories`: the stories that are found in the wire, and editors' decisions on them."""

import time
from collections.abc import Callable, Iterable
from functools import partial

from storysofar.api.build_timeline import build
from storysofar.consumers.discovery import decisions
from storysofar.consumers.discovery.shared_finder import DiscoveryChange
from storysofar.consumers.newswire.routing import NewswireRouter
from storysofar.consumers.steps.leave_out import set_left_out
from storysofar.consumers.stories.story_management import settings_of
from storysofar.engine.discovery.suggestions import rising_first
from storysofar.engine.domain.discovery_types import Candidate, FoundArticle, FoundStory, Member
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.state.store_protocol import Store

# A preview is built while someone waits, so it is of this many articles at most, the latest.
PREVIEW_ARTICLES = 200


class FoundStories:
    """Each method takes a story's name, or a name that it had as a suggestion."""

    def __init__(
        self, store: Store, router: NewswireRouter, publish: Callable[[str], Timeline]
    ) -> None:
        self._store, self._router, self._publish = store, router, publish
        self._change = router.finder.change

    def suggestions(self, *, dismissed: bool = False) -> list[FoundStory]:
        """The suggestions, or else those that were `dismissed`, with the rising ones first."""
        candidates = self._change(lambda change: list(change.candidates.values()))
        state = "dismissed" if dismissed else "open"
        named = (each for each in candidates if each.name and each.state == state)
        return list(map(FoundStory.of, rising_first(named, time.time())))

    def get(self, story: str) -> FoundStory:
        """A story that was found, whether it is suggested, followed or dismissed."""
        return FoundStory.of(self._change(lambda change: change.named(story)))

    def is_following(self, story: str) -> bool:
        """Whether this stored story is given the articles that are found for it."""
        return bool(self._change(partial(decisions.followed_by, story)))

    def articles(self, story: str) -> list[FoundArticle]:
        """The articles that were found for it, newest first, each with the reason why."""
        return list(map(FoundArticle.of, self._members(story)))

    def preview(self, story: str) -> Timeline:
        """The timeline that it would have. Nothing is stored, or sent to a language model."""
        if (found := self.get(story)).state == "followed":
            return self._publish(found.story)
        held = (each.versions.current for each in self._members(story) if each.versions)
        return build([each for each in held if each][:PREVIEW_ARTICLES], llm=False)

    def follow(self, story: str, name: str | None = None) -> FoundStory:
        """Make it a public story, as `name` if that is given. It goes on taking articles."""
        return self._decide(partial(decisions.follow, self._store, story, name))

    def rename(self, story: str, name: str) -> FoundStory:
        """Rename a suggestion. Its old name still leads to it."""
        return self._decide(partial(decisions.rename, self._store, story, name))

    def merge(self, story: str, into: str) -> FoundStory:
        """Move a suggestion's articles, and those to come, into another or into a stored story."""
        whole = self._change(partial(decisions.merge, self._store, story, into))
        if whole.state == "followed":  # Some of them may once have been split from it.
            left_out = settings_of(self._store.head(whole.name)).left_out
            members = self._change(lambda change: change.read(left_out))
            back = [id for id, each in members.items() if each.candidate == whole.id]
            set_left_out(self._store, whole.name, back, out=False)
            self._router.fill_followed()
            self._publish(whole.name)
        return FoundStory.of(whole)

    def split(self, story: str, articles: Iterable[str], name: str | None = None) -> FoundStory:
        """Make the articles with these ids a suggestion of their own, and return that."""
        old, ids = self._leave_story(story, articles, name)
        return self._decide(partial(decisions.split, self._store, old, ids, name))

    def remove(self, story: str, articles: Iterable[str]) -> None:
        """Take the articles with these ids out, even if they are sent again or corrected."""
        self._change(partial(decisions.remove, self._store, *self._leave_story(story, articles)))

    def dismiss(self, story: str) -> FoundStory:
        """Stop suggesting it, however it grows. It can still be followed."""
        return self._decide(partial(decisions.dismiss, story))

    def _decide(self, decision: Callable[[DiscoveryChange], Candidate]) -> FoundStory:
        candidate = self._change(decision)
        for story in self._router.fill_followed():
            self._publish(story)
        return FoundStory.of(candidate)

    def _leave_story(
        self, story: str, articles: Iterable[str], name: str | None = None
    ) -> tuple[Candidate, list[str]]:
        """This comes first, since it can be repeated only while the articles are still members."""
        ids = [articles] if isinstance(articles, str) else list(dict.fromkeys(articles))
        old = self._change(partial(decisions.check_split, self._store, story, ids, name))
        if old.state == "followed":
            set_left_out(self._store, old.name, ids, out=True)
            self._publish(old.name)
        return old, ids

    def _members(self, story: str) -> list[Member]:
        members = self._change(lambda change: change.members_of(change.named(story).id))
        return sorted(members, key=lambda m: (-m.headline.moment, m.headline.article_id))
