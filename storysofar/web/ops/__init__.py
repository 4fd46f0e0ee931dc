"""The operations page, the metrics and the health check."""
