"""The things that every stage speaks of: articles, excerpts, digests, settings and timelines."""
