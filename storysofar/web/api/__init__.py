"""The HTTP API for programs, and its reference page."""
