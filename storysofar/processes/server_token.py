"""The token of a server that was given none: made once, and kept in a file for its user alone."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from storysofar.consumers.token_management import new_secret
from storysofar.engine.domain.errors import StorysofarError


def token_file() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")  # noqa: PTH111
    return Path(state, "storysofar", "token")


def read_or_create_token() -> str:
    """The token in the file, which is created first if need be."""
    path = token_file()
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linked into place whole, so that two servers which start together agree.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            print(new_secret(), file=draft, flush=True)
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    token = path.read_text(encoding="ascii", errors="ignore").strip()
    if not token or (os.name == "posix" and path.stat().st_mode & 0o077):
        raise StorysofarError(f"{path} is empty, or open to other users; delete it for a new one")
    return token
