"""Deciding, each time a story is published, what its subscribers should be told."""
