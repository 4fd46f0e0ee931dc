"""The HTTP server: the API, and a folder of routes, templates and scripts for each audience."""
