"""The commands for administrators."""
