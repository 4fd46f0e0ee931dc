"""Sending alerts to webhooks, chat, mail and push, at least once and in order."""
