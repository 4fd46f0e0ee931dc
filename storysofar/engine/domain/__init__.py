"""The types that every stage shares: articles, excerpts, digests, settings and timelines."""
