"""Refusing a Redis that is set up to lose what it has acknowledged."""

import logging
from contextlib import suppress
from typing import Any

from redis import exceptions

from storysofar.engine.domain.errors import StoreError

# The store URL's parameter by which an operator accepts the risk of losing data.
ACCEPT = "accept_data_loss"

_WAY_OUT = f"or, if you can afford to lose stories, add ?{ACCEPT}=yes to the store's URL"


def check_durability(node: Any) -> None:
    """Check the persistence and eviction settings by INFO, since hosted services forbid CONFIG."""
    try:
        info = node.info("memory") | node.info("persistence")
    except exceptions.ResponseError:
        raise StoreError(
            f"Redis hides whether it may lose data; give its user +info, {_WAY_OUT}"
        ) from None
    # The other policies evict only keys that expire, and none of ours does.
    if info.get("maxmemory") and (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        raise StoreError(
            f"Redis may evict stories ({policy}); set maxmemory-policy noeviction, {_WAY_OUT}"
        )
    if not info.get("aof_enabled"):
        raise StoreError(f"Redis keeps no append-only log; set appendonly yes, {_WAY_OUT}")
    with suppress(exceptions.ResponseError):
        if node.config_get("appendfsync").get("appendfsync", "always") != "always":
            logging.getLogger("storysofar").warning(
                "Redis may lose its last writes in a power cut; set appendfsync always"
            )
