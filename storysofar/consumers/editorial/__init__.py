"""Checking and recording editors' decisions."""
