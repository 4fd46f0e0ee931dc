"""Telling comment from news by its label or its headline, without reading it."""

import re

_LABELS = (
    r"opinions?|comment(?:ary|isfree)?|editorials?|op-?eds?|column(?:s|ists?)?|analysis|letters"
)
_SECTION = re.compile(rf"(?i)//(?:[^/?#]*/(?:[^?#]*/)?)?(?:{_LABELS})[/.]")
_LABELLED = re.compile(rf"(?i)^\W*(?:{_LABELS})\s*[:|\])–—]|[|(\[–—-]\s*(?:{_LABELS})\W*$")
_MUSING = re.compile(r"(?i)\?|^(?:why|how|what|here|\d+ )|\b(?:i|we|you|your|should)\b")


def is_labelled_comment(title: str, url: str | None) -> bool:
    """Whether its outlet marks it so, as in "Opinion: …" or in an address under `/opinion/`."""
    return bool(_LABELLED.search(title[:500]) or _SECTION.search(url or ""))


def reads_as_news(headline: str) -> bool:
    """False for a question, an explainer, a list or a plea."""
    return not _MUSING.search(headline)
