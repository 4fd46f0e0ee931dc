"""Telling an article's own sentences from what a page or a wire puts around them."""
