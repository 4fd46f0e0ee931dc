"""Keeps a news story's timeline current as articles stream in."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storysofar.api import Stories, archive, build, build_log, connect, discover, search
    from storysofar.api.alerts import Alerts
    from storysofar.api.check_input import check
    from storysofar.api.found_stories import FoundStories
    from storysofar.api.language_model import check_llm
    from storysofar.consumers.llm.settings import LlmRequest, LlmSettings
    from storysofar.engine.domain.errors import Conflict, StorysofarError
    from storysofar.engine.domain.incoming_records import Article
    from storysofar.engine.domain.timeline_types import Timeline

__all__ = [
    "Alerts",
    "Article",
    "Conflict",
    "FoundStories",
    "LlmRequest",
    "LlmSettings",
    "Stories",
    "StorysofarError",
    "Timeline",
    "archive",
    "build",
    "build_log",
    "check",
    "check_llm",
    "connect",
    "discover",
    "search",
]

# The module of each name that is not in `api`.
_MODULES = {
    "Alerts": "api.alerts",
    "Article": "engine.domain.incoming_records",
    "Conflict": "engine.domain.errors",
    "FoundStories": "api.found_stories",
    "LlmRequest": "consumers.llm.settings",
    "LlmSettings": "consumers.llm.settings",
    "StorysofarError": "engine.domain.errors",
    "Timeline": "engine.domain.timeline_types",
    "check": "api.check_input",
    "check_llm": "api.language_model",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Each name is loaded when it is first used, so that the command line starts quickly."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"storysofar.{_MODULES.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
