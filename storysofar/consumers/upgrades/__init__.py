"""Changes that are made once to each story that an older release stored."""
