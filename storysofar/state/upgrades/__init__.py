"""Bringing what an older release stored up to today's format, once, when it is first opened."""
