"""What is compared of an article when it is placed in a story: its title and its opening."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.article_comparison import site_of
from storysofar.engine.domain.discovery_types import Headline
from storysofar.engine.domain.incoming_records import Article, fingerprint, instant
from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.language import (
    CALENDAR_TERMS,
    body_sentences,
    is_labelled_comment,
    name_terms,
    terms,
    title_sentence,
    words_by_term,
)

# News puts the news first, and further down an article strays into other stories.
OPENING_CHARACTERS = 1_200
# The encoder is most of the cost of routing, so it gets only the first content words, once each.
ENCODED_WORDS = 24
# A term counts this many more times for being in the title, or in the first sentence.
IN_TITLE, IN_LEAD = 2, 0.5

_STORED = np.dtype("<f2")


@dataclass(frozen=True, slots=True)
class Sketch:
    headline: Headline
    version: str
    has_title: bool
    terms: dict[str, float]  # before they are weighed by their rarity
    names: frozenset[str]  # those of the terms that are names
    words: dict[str, str]  # how it spells each term
    vector: bytes


def sketch_of(article: Article, embed: Embed) -> Sketch | None:
    """None if nothing in the article can be quoted."""
    title, opening = title_sentence(article.title, article.source), _opening(article)
    if not (title or opening):
        return None
    body = " ".join(opening)
    counts: dict[str, float] = dict(Counter(terms(body)))
    for text, extra in ((title, IN_TITLE), (" ".join(opening[:1]), IN_LEAD)):
        for term in dict.fromkeys(terms(text)):
            counts[term] = counts.get(term, 0) + extra
    words = words_by_term(f"{title} {body}")
    return Sketch(
        _headline(article, title or opening[0]),
        fingerprint(article),
        bool(title),
        {t: 1 + math.log(n) for t, n in counts.items() if not (t in CALENDAR_TERMS or t.isdigit())},
        frozenset(name_terms(body)),
        words,
        packed(embed([" ".join(islice(words.values(), ENCODED_WORDS))])[0]),
    )


def headline_of(article: Article) -> Headline | None:
    """As in its sketch, with no need of the encoder."""
    text = title_sentence(article.title, article.source) or next(iter(_opening(article)), "")
    return _headline(article, text) if text else None


def _headline(article: Article, text: str) -> Headline:
    outlet, published = article.source or site_of(article.url), article.published
    is_comment = is_labelled_comment(article.title, article.url)
    return Headline(
        text, article.id, outlet, article.url, published.date(), instant(published), is_comment
    )


def _opening(article: Article) -> list[str]:
    sentences = body_sentences(article.text[: 2 * OPENING_CHARACTERS])
    opening: list[str] = []
    while sum(map(len, opening)) < OPENING_CHARACTERS and (found := next(sentences, None)):
        opening.append(found[2])
    return opening


def packed(vector: NDArray[np.float32]) -> bytes:
    return vector.astype(_STORED).tobytes()


def unpacked(vector: bytes) -> NDArray[np.float32]:
    return np.frombuffer(vector, _STORED).astype(np.float32)
