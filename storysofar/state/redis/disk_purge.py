"""Having Redis write its files afresh, so that what was deleted leaves its disk too."""

import logging
import time
from typing import Any

from redis import exceptions

from storysofar.engine.domain.errors import Unavailable

PATIENCE_SECONDS = 10 * 60
_BUSY = "aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"


def rewrite_files(node: Any) -> None:
    """Rewrite Redis's append-only file and its snapshot, whichever of them it keeps."""
    try:
        info = _once_idle(node)  # A rewrite that began before the deletion still has the text.
        if info["aof_enabled"]:
            node.bgrewriteaof()
            _once_idle(node)
        if _has_snapshot(node, info):
            node.bgsave()
            _once_idle(node)
    except exceptions.ResponseError as error:  # Hosted services forbid these commands.
        logging.getLogger("storysofar").warning(
            "Redis would not rewrite its files, so they keep deleted text until it does: %s", error
        )


def _has_snapshot(node: Any, info: dict[str, Any]) -> bool:
    try:
        return bool(info.get("rdb_saves") or node.config_get("save").get("save"))
    except exceptions.ResponseError:
        return True


def _once_idle(node: Any) -> dict[str, Any]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(map((info := node.info("persistence")).get, _BUSY)):
        if time.monotonic() > deadline:
            raise Unavailable("Redis is still rewriting its files; do this again when it has done")
        time.sleep(0.05)
    return dict(info)
