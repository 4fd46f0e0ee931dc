"""Whether an editor would print a line, and how much it matters in its story."""
