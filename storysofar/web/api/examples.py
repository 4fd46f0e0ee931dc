"""An example request and answer for each route, and the command that makes the request."""

import json
import shlex
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import msgspec

# `python -m scripts.examples` records the answers in it.
EXAMPLES_FILE = Path(__file__).with_suffix(".json")
TOKEN_VARIABLE = "$STORYSOFAR_TOKEN"


class RouteExample(msgspec.Struct, frozen=True, omit_defaults=True):
    method: str
    path: str
    given: dict[str, Any] = {}  # the parameters, in the path or else in the query
    body: Any = None
    options: str = ""  # further arguments for curl
    status: int = 200
    media_type: str = ""
    answer: Any = None  # as JSON, or else its first lines


def load_examples() -> list[RouteExample]:
    return msgspec.json.decode(EXAMPLES_FILE.read_bytes(), type=list[RouteExample])


def first_article() -> RouteExample:
    article = {
        "published": datetime.now(UTC).date().isoformat(),
        "source": "Example Gazette",
        "text": "A storm closed the harbour at Port Ellery today, and all ferries were cancelled.",
    }
    return RouteExample("POST", "/stories/{story}/articles", {"story": "first-story"}, article)


def curl(example: RouteExample, root: str, token: str) -> str:
    """A POSIX shell command. `root` ends with a slash. `token` is a shell expression, or empty."""
    path = example.path.format_map({n: quote(str(value)) for n, value in example.given.items()})
    query = urlencode({n: v for n, v in example.given.items() if f"{{{n}}}" not in example.path})
    method = "" if example.method == "GET" else f"-X {example.method} "
    address = f"{root}{path[1:]}?{query}".removesuffix("?").replace("'", "%27")
    lines = [f"curl {method}'{address}'"]
    if token:
        lines.append(f'-H "Authorization: Bearer {token}"')
    if example.body is not None:
        lines.append(f"--data-binary {shlex.quote(json.dumps(example.body))}")
    return " \\\n  ".join(filter(None, [*lines, example.options]))
