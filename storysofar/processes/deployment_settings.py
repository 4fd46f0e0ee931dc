"""Deployment settings: a flag, else a STORYSOFAR_* variable, else the TOML file, else a default."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from urllib.parse import unquote

import msgspec
from msgspec import Meta

from storysofar.api.stories import DEFAULT_STORE
from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.consumers.llm.settings import LlmSettings
from storysofar.consumers.private_networks import networks_in
from storysofar.consumers.sized_cache import DEFAULT_MEGABYTES
from storysofar.engine.domain.discovery_types import Discovery
from storysofar.engine.domain.errors import InvalidSetting

Port = Annotated[int, Meta(ge=1, le=65535)]
T = TypeVar("T")

_BROKER = re.compile(r"(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?")


@dataclass(frozen=True, kw_only=True)
class DeploymentSettings(KafkaSettings, LlmSettings):
    store: str = field(default=DEFAULT_STORE, repr=False)
    archive: str | None = None
    discovery: Discovery = "suggest"
    every: Annotated[float, Meta(ge=0.01, le=86_400)] = 2
    host: str = "127.0.0.1"
    port: Port = 8000
    token: str | None = field(default=None, repr=False)
    max_subscribers: Annotated[int, Meta(ge=1)] = 5_000
    metrics_port: Port | None = None
    # Longer than a full batch, a large story's ranking or a group's rebalance should ever take.
    stuck_after: Annotated[float, Meta(gt=0)] = 60
    cache_mb: Annotated[float, Meta(gt=0, le=10**7)] = DEFAULT_MEGABYTES
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    private_networks: str = ""  # networks that feeds and alerts may reach, with commas between
    feeds: tuple[Feed, ...] = field(default=(), repr=False)

    @property
    def secrets(self) -> list[str]:
        """The strings to keep out of the log."""
        password = re.search(r"://[^:/]*:(.*)@|[?&]password=([^&]*)", self.store)
        in_url = password.group(password.lastindex or 0) if password else ""
        feeds = [feed.url for feed in self.feeds if feed.url != feed.name]
        keys = self.sasl_password, self.token, (self.llm_key or "").strip()
        return [in_url, unquote(in_url), *(key or "" for key in keys), *feeds]


def load(config: Path | None, *, needs_kafka: bool = False, **flags: object) -> DeploymentSettings:
    names = [each.name for each in fields(DeploymentSettings)]
    values = _read(config) if config else {}
    if unknown := sorted(values.keys() - set(names)):
        raise InvalidSetting(
            f"{config}: unknown setting {unknown[0]!r}; see docs/operators/settings.md"
        )
    for name in names:
        if variable := os.environ.get(f"STORYSOFAR_{name.upper()}"):
            values[name] = variable.strip() or variable if name == "token" else variable
    values |= {name: value for name, value in flags.items() if value is not None}
    deployment = checked(values, DeploymentSettings)

    if needs_kafka and not deployment.kafka:
        raise InvalidSetting("no broker is named; give --kafka HOST:PORT or set STORYSOFAR_KAFKA")
    if deployment.kafka and not all(
        _BROKER.fullmatch(b.strip()) for b in deployment.kafka.split(",")
    ):
        raise InvalidSetting("kafka must be HOST:PORT, or several with commas between")
    if deployment.token and not re.fullmatch(r"[!-~]+", deployment.token):
        raise InvalidSetting("token goes in an HTTP header, so it must be ASCII with no spaces")
    if deployment.sasl_mechanism and not (deployment.sasl_username and deployment.sasl_password):
        raise InvalidSetting("sasl_mechanism needs sasl_username and sasl_password")
    networks_in(networks := deployment.private_networks)
    feeds = (
        msgspec.structs.replace(feed, private_networks=feed.private_networks or networks)
        for feed in deployment.feeds
    )
    return replace(deployment, feeds=tuple(feeds))


def checked(values: Mapping[str, object], kind: type[T]) -> T:
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidSetting(
            f"bad setting: {str(error).replace('`$.', '`')}; see docs/operators/settings.md"
        ) from None


def _read(config: Path) -> dict[str, object]:
    try:
        return tomllib.loads(config.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidSetting(f"cannot read the settings in {config}: {error}") from None
