"""From one day's excerpts to its digest, with no knowledge of any other day."""
