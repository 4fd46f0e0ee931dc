"""The commands that make, print and score timelines."""
