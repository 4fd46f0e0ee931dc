"""Shutting the developer's own settings out of the tests, and out of the processes they start."""

import os
from contextlib import suppress
from pathlib import Path

from storysofar import StorysofarError

# Where the encoder is, which a machine with no network must be told.
KEPT = "STORYSOFAR_EMBEDDINGS"
TERMINAL = {"COLUMNS", "LINES", "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"}


def isolate(patch, folder):
    """Change the environment through `patch`. The empty `folder` stands in for the user's own."""
    proxies = [name for name in os.environ if name.lower().endswith("_proxy")]
    if any(name.lower() != "no_proxy" for name in proxies):
        _fetch_the_encoder()
    settings = [name for name in os.environ if name.startswith("STORYSOFAR_") and name != KEPT]
    for name in (*proxies, *settings, *TERMINAL):
        patch.delenv(name, raising=False)
    if encoder := os.environ.get(KEPT):  # Commands run in other folders.
        patch.setenv(KEPT, str(Path(encoder).expanduser().resolve()))
    patch.setenv("no_proxy", "*")  # Or macOS would supply the system's.
    patch.delenv("USER", raising=False)  # The default author of an edit.
    patch.setenv("XDG_STATE_HOME", str(folder))  # The server's token is kept there.
    patch.setenv("CURL_HOME", str(folder))
    (folder / ".curlrc").touch()


def _fetch_the_encoder():
    """While the proxy, which may be the only way to the hub, is still set."""
    from storysofar.models import sentence_encoder

    with suppress(StorysofarError):  # Each test that needs it will say so.
        for name in sentence_encoder.SHA256:
            sentence_encoder.read(name)
