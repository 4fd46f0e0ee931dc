"""The shared store, on a Redis server or cluster."""
