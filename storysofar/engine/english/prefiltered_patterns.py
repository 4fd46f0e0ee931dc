"""Patterns that seldom match, and so are tried only on text that has one of their words."""

import re
from collections.abc import Iterator


class PrefilteredPattern:
    """Looking for a plain string is about a hundred times as fast as scanning with a pattern."""

    def __init__(self, pattern: str, flags: int = 0, *, cues: str) -> None:
        """`cues` is a comma-separated list. Every match must hold one, and a test proves it."""
        self.pattern, self.cues = re.compile(pattern, flags), cues.split(",")
        self._folds = bool(self.pattern.flags & re.IGNORECASE)

    def search(self, text: str) -> re.Match[str] | None:
        return self.pattern.search(text) if self.has_cue(text) else None

    def match(self, text: str) -> re.Match[str] | None:
        return self.pattern.match(text) if self.has_cue(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.pattern.finditer(text) if self.has_cue(text) else iter(())

    def find_by_line(self, text: str) -> Iterator[re.Match[str]]:
        """For a long text, and a pattern that may end with a line break but spans none."""
        end = 0
        for line in text.split("\n") if self.has_cue(text) else ():
            start, end = end, end + len(line) + 1
            if line and self.has_cue(line):
                yield from self.pattern.finditer(text, start, end)

    def remove(self, text: str) -> str:
        return self.pattern.sub("", text) if self.has_cue(text) else text

    def has_cue(self, text: str) -> bool:
        if self._folds:  # To a pattern, the Turkish i's are both an i.
            text = text.replace("İ", "i").replace("ı", "i").casefold()
        for cue in self.cues:  # noqa: SIM110 - `any` takes twice as long.
            if cue in text:
                return True
        return False
