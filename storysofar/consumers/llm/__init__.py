"""Asking a language model closed questions about a story's lines."""
