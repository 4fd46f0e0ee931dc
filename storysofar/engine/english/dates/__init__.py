"""Find the days, months and years that an English article names. `docs/dates.md` has the rules."""

from storysofar.engine.english.dates.tagger import Mention, tag

__all__ = ["Mention", "tag"]
