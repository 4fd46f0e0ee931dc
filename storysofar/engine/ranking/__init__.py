"""The date graph, and the order of a story's days."""
