"""Hashes of a story's erased sentences, so that no open page or saved file brings one back."""

import hashlib
from collections.abc import Iterable

from storysofar.engine.domain.article_versions import RecordSideEffect, VersionUpdate
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.editorial.edited_story import EditedStory
from storysofar.engine.editorial.text_erasure import FEWEST_WORDS
from storysofar.state.store_protocol import Store

# The hashes are stored among the articles. No article's id starts with a space.
RECORD = " erased sentences"


def erased_record(sentences: Iterable[str]) -> dict[str, list[VersionUpdate]]:
    """Return the record that makes a story refuse these sentences, given as their `wording`."""
    telling = (each for each in sentences if len(each.split()) >= FEWEST_WORDS)
    return {RECORD: [RecordSideEffect(refused=tuple(sorted(map(_hash, telling))))]}


def check_not_erased(store: Store, story: str, edited: EditedStory, texts: Iterable[str]) -> None:
    """Refuse texts that hold an erased sentence, unless another article has since published it."""
    erased = set(store.articles(story, [RECORD])[0].versions.refused)
    lengths = {int(each.partition(" ")[0]) for each in erased}
    runs = (
        " ".join(words[start : start + length])
        for words in (wording(text).split() for text in texts)
        for length in lengths
        for start in range(len(words) - length + 1)
    )
    if any(_hash(run) in erased and not edited.lines.find(run) for run in runs):
        raise InvalidSetting("that has a sentence of an erased article, so it cannot be stored")


def _hash(words: str) -> str:
    """Hash a sentence. The prefix is its number of words, for searching in a longer text."""
    return f"{len(words.split())} {hashlib.blake2b(words.encode(), digest_size=8).hexdigest()}"
