"""Scoring methods against journalists' timelines, as the papers do.

See docs/contributors/evaluation.md.
"""
