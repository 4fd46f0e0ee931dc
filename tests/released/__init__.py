"""The stores and names of past releases, which every later one must still serve."""

import json
import subprocess
import sys
from pathlib import Path

RELEASES = sorted(Path(__file__).parent.glob("format-*"))


def records(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def printed(*arguments):
    """What a command prints, read as JSON."""
    command = [sys.executable, "-P", "-m", "storysofar", *map(str, arguments)]
    return json.loads(subprocess.check_output(command))


def fields(value, path=""):
    """Every leaf of a JSON value, by its path, so that one value can be sought within a larger."""
    if isinstance(value, dict | list) and value:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from fields(inner, f"{path}[{key}]" if isinstance(key, int) else f"{path}.{key}")
    else:
        yield path, value
