"""The ingest and publish steps, and the changes to a story that they act on."""
