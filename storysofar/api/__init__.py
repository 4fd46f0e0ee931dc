"""The library: `build` for one timeline, and `connect` for stories that are kept current.

The numerical libraries take longer to load than a stored revision takes to read, so the modules
that need them are imported where they are first used.
"""

from storysofar.api.archives import DEFAULT_LIMIT, archive, search
from storysofar.api.build_timeline import build, build_log
from storysofar.api.discovering import discover
from storysofar.api.input_reading import DEFAULT_BATCH
from storysofar.api.stories import Stories, connect

__all__ = [
    "DEFAULT_BATCH",
    "DEFAULT_LIMIT",
    "Stories",
    "archive",
    "build",
    "build_log",
    "connect",
    "discover",
    "search",
]
