"""Sentences and words, and whether two sentences say the same thing."""
