"""The pages for signing in, listing and starting stories, and searching the archive."""
