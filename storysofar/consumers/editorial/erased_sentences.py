"""Hashes of a story's erased sentences, so that no open page or saved file brings one back."""

import hashlib
from collections.abc import Iterable

from storysofar.engine.domain.article_versions import ImpliedUpdate, Item
from storysofar.engine.domain.edits import wording
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.editorial.credits import find_line
from storysofar.engine.editorial.erasure import FEWEST_WORDS
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.state.store import Store

# They are kept among the articles. No article's id starts with a space.
RECORD = " erased sentences"


def erased_record(sentences: Iterable[str]) -> dict[str, list[Item]]:
    """From each sentence's `wording`."""
    telling = (each for each in sentences if len(each.split()) >= FEWEST_WORDS)
    return {RECORD: [ImpliedUpdate(refused=tuple(sorted(map(_hash, telling))))]}


def check_not_erased(store: Store, story: str, draft: EngineDraft, texts: Iterable[str]) -> None:
    """A sentence that another article has since published is that article's, and may be used."""
    erased = set(store.articles(story, [RECORD])[0].versions.refused)
    lengths = {int(each.partition(" ")[0]) for each in erased}
    runs = (
        " ".join(words[start : start + length])
        for words in (wording(text).split() for text in texts)
        for length in lengths
        for start in range(len(words) - length + 1)
    )
    if any(_hash(run) in erased and not find_line(draft, run) for run in runs):
        raise InvalidSetting("that has a sentence of an erased article, so it cannot be stored")


def _hash(words: str) -> str:
    """With their number, so that they can be found inside a longer text."""
    return f"{len(words.split())} {hashlib.blake2b(words.encode(), digest_size=8).hexdigest()}"
