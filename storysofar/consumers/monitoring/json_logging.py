"""Structured logs: one JSON object a line, on standard error."""

import json
import logging
from collections.abc import Iterable
from datetime import UTC, datetime

_BUILT_IN = {*logging.makeLogRecord({}).__dict__, "message", "color_message"}


class JsonFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        fields = {"event": record.getMessage()}
        fields |= {name: value for name, value in vars(record).items() if name not in _BUILT_IN}
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        return json.dumps(
            {
                "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
                "level": record.levelname.lower(),
                "logger": record.name,
                **{name: self._redacted(value) for name, value in fields.items()},
            }
        )

    def _redacted(self, value: object) -> object:
        # Our own messages hold no secret; this is for what a library might say.
        if value is None or isinstance(value, int | float):
            return value
        text = str(value)
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def start_logging(level: str, secrets: Iterable[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("storysofar").setLevel(level.upper())
    # It logs each failed reconnection. We report the outage, at the pace of our back-off.
    logging.getLogger("kafka").setLevel(logging.WARNING if level == "debug" else logging.CRITICAL)
