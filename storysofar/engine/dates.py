"""The date tagger, under the name that programs import it by. `docs/dates.md` has the rules."""

from storysofar.engine.english.dates import Mention, tag

__all__ = ["Mention", "tag"]
