"""The embedded store and the archive, each one SQLite file."""
