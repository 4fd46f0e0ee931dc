"""Editors' decisions, and what they make of the engine's draft."""
