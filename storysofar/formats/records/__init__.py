"""Turning a record's fields into a valid article, whichever reader found it."""
