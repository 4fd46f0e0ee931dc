"""Where the language model is, and how much may be asked of it."""

import math
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Annotated

import msgspec
from msgspec import Meta

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.url_cleaning import is_web_address
from storysofar.state.llm_records import LlmUsage
from storysofar.state.side_table import SideTable

# Is told how many questions have been answered, and how many are known of.
Progress = Callable[[int, int], object]


@dataclass(frozen=True, kw_only=True)
class LlmSettings:
    """With no `llm_url`, no language model is asked."""

    llm_url: str | None = field(default=None, repr=False)
    llm_model: str | None = None
    llm_key: str | None = field(default=None, repr=False)
    # For one call. A model on a small machine may take a minute over a batch.
    llm_timeout: Annotated[float, Meta(gt=0, le=3_600)] = 120
    # About 2,000 articles, or thirty builds.
    llm_daily_tokens: Annotated[int, Meta(ge=0)] = 1_000_000
    llm_cache: str | None = None  # the folder that keeps the answers of builds and searches

    def __post_init__(self) -> None:
        if bool(self.llm_url) != bool(self.llm_model):
            raise InvalidSetting(
                "a language model needs both STORYSOFAR_LLM_URL and STORYSOFAR_LLM_MODEL"
            )
        if self.llm_url and not is_web_address(self.llm_url.strip()):
            raise InvalidSetting("llm_url must be like http://HOST:PORT/v1 or https://HOST/v1")
        if self.llm_key and not re.fullmatch(r"[!-~]+", self.llm_key.strip()):
            raise InvalidSetting(
                "llm_key goes in an HTTP header, so it must be ASCII with no spaces"
            )


def llm_from_environment() -> LlmSettings:
    found = {f.name: os.environ.get(f"STORYSOFAR_{f.name.upper()}") for f in fields(LlmSettings)}
    try:
        return msgspec.convert({k: v for k, v in found.items() if v}, LlmSettings, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidSetting(f"bad setting: {str(error).replace('`$.', '`')}") from None


@dataclass(frozen=True, slots=True)
class LlmRequest:
    """Which model a build or a search asks, and how its caller waits."""

    settings: LlmSettings = field(default_factory=llm_from_environment)
    progress: Progress = lambda done, total: None
    usage: SideTable[LlmUsage] | None = None  # the budget to count against, if not the cache's own
    patience: float = math.inf  # no call is started after this many seconds
    stop: threading.Event = field(default_factory=threading.Event)
