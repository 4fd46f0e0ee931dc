"""The two ways of comparing sentences: as copies, by their words, and as threads, by meaning."""
