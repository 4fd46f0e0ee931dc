"""The date tagger, under the name that programs import it by. `docs/dates.md` has the rules."""

from storysofar.engine.language import TaggedDate, tag

__all__ = ["TaggedDate", "tag"]
