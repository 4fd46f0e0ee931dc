"""The date tagger, under the name that programs import. See `docs/integrators/dates.md`."""

from storysofar.engine.language import TaggedDate, tag

__all__ = ["TaggedDate", "tag"]
