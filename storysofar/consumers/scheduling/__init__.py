"""Keeping the steps going: the scheduler, and waiting out what fails."""
