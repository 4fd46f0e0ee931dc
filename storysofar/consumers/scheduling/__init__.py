"""Keeping stories published: the scheduler, its cache, retries, and recovery from data loss."""
