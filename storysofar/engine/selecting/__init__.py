"""From ranked days and their digests to the timeline that a reader sees."""
