"""The query language, and matching one article against many queries."""
