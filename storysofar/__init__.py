"""Keeps a news story's timeline current as articles stream in."""

from storysofar.api import Stories, archive, build, build_log, connect, search
from storysofar.api.checking import check
from storysofar.engine.domain.article import Article
from storysofar.engine.domain.errors import Conflict, StorysofarError
from storysofar.engine.domain.timeline import Timeline

__all__ = [
    "Article",
    "Conflict",
    "Stories",
    "StorysofarError",
    "Timeline",
    "archive",
    "build",
    "build_log",
    "check",
    "connect",
    "search",
]
