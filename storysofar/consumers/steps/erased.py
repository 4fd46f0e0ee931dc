"""Hashes of a story's erased sentences, so that no open page or saved file brings one back."""

import hashlib
from collections.abc import Iterable

from storysofar.engine.domain.edits import wording
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.versions import Implied, Item
from storysofar.engine.selecting.crediting import find_line
from storysofar.engine.selecting.draft import Draft
from storysofar.engine.selecting.erasing import FEWEST_WORDS
from storysofar.engine.similarity.bans import parts_of
from storysofar.state.store import Store

# They are kept among the articles. No article's id starts with a space.
RECORD = " erased sentences"


def erased_record(sentences: Iterable[str]) -> dict[str, list[Item]]:
    telling = (each for each in sentences if len(each.split()) >= FEWEST_WORDS)
    return {RECORD: [Implied(refused=tuple(sorted(map(_hash, telling))))]}


def check_not_erased(store: Store, story: str, draft: Draft, texts: Iterable[str]) -> None:
    """A sentence that another article has since published is that article's, and may be used."""
    erased = set(store.articles(story, [RECORD])[0].versions.refused)
    for part in (part for text in texts if erased for part in parts_of(text)):
        if _hash(part) in erased and not find_line(draft, part):
            raise InvalidSetting("that has a sentence of an erased article, so it cannot be stored")


def _hash(sentence: str) -> str:
    return hashlib.blake2b(wording(sentence).encode(), digest_size=8).hexdigest()
