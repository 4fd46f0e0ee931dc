"""The long-running processes, assembled from a deployment's settings."""
