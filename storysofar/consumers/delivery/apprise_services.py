"""Chat, mail and push, which Apprise sends to. It is an extra."""

import json
import logging
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from storysofar.consumers.delivery.message import Message, Refused
from storysofar.consumers.http_exchange import STOP_CHECK_SECONDS, RequestFailed
from storysofar.consumers.private_addresses import check_host
from storysofar.consumers.private_networks import networks_in
from storysofar.engine.domain.errors import InvalidSetting, ShutdownRequested
from storysofar.formats.exports.alert_text import body_of, title_of
from storysofar.formats.url_cleaning import HIDDEN, is_web_address
from storysofar.state.delivery_types import Destination

TIMEOUT_SECONDS = 30

# The webhooks at these hosts take their own services' messages, and not ours.
_CHAT_HOSTS = {"hooks.slack.com", "discord.com", "discordapp.com", "chat.googleapis.com", "ntfy.sh"}
# Options that have Apprise read a file or a URL, which it would do as the server.
_READING_OPTION = re.compile(r"[?&;][^=&]*(?:template|file|pgp|cert|attach|path)[^=&]*=", re.I)
# A shorter part of an address is no key.
_ADDRESS_PART = re.compile(r"[^\s/:@?&=]{5,}")


def is_for_apprise(url: str) -> bool:
    if url.lower().startswith(("http://", "https://")):
        return is_web_address(url) and urlsplit(url).hostname in _CHAT_HOSTS
    return True


def checked_address(url: str, private_networks: str, *, trusted: bool) -> str:
    """What may be shown of a service's address, any part of which may be a key."""
    if not trusted and _READING_OPTION.search(unquote(url)):
        raise InvalidSetting("only the command line may give an option that names a file")
    service = _service(url)
    if not trusted and (host := getattr(service, "smtp_host", None)):
        check_host(host, networks_in(private_networks))
    return f"{service.service_name} ({url.partition('://')[0].lower()}://{HIDDEN})"


def notify(to: Destination, message: Message, private_networks: str, stop: threading.Event) -> None:
    """Return once the service has taken the message, or raise `RequestFailed`."""
    try:
        service, title = _service(to.url), title_of(message.alerts)
    except InvalidSetting as error:
        raise Refused(str(error)) from None
    room = service.body_maxlen - (0 if service.title_maxlen else len(title) + len("\r\n"))
    networks = None if to.trusted else private_networks
    request = {"url": to.url, "title": title, "body": body_of(message.alerts, room)}
    outcome = _in_own_process(request | {"private_networks": networks}, stop)
    if not outcome["sent"]:
        reason = " ".join(outcome["reason"].split()) or "the service did not take the message"
        for part in _ADDRESS_PART.findall(f"{to.url} {unquote(to.url)}".partition("://")[2]):
            reason = reason.replace(part, HIDDEN)
        raise (RequestFailed if outcome["may_have_arrived"] else Refused)(reason[:300])


def _service(url: str) -> Any:
    try:
        import apprise
    except ImportError:
        raise InvalidSetting(
            "chat, mail and push need Apprise; run: pip install 'storysofar[chat]'"
        ) from None
    logging.getLogger("apprise").disabled = True  # It may quote the address.
    with suppress(ValueError, TypeError):
        if url.isprintable() and (service := apprise.Apprise.instantiate(url)):
            return service
    raise InvalidSetting(  # The address is not quoted, because it may hold a key.
        "the address is neither http(s)://HOST/… nor one that Apprise takes, such as slack://… "
        "or mailto://…; see docs/integrators/alerts.md"
    )


def _in_own_process(request: dict[str, Any], stop: threading.Event) -> dict[str, Any]:
    """Apprise cannot be interrupted or told where not to connect, but a process can."""
    command = sys.executable, "-P", "-m", "storysofar.consumers.delivery.apprise_process"
    pipe, deadline = subprocess.PIPE, time.monotonic() + TIMEOUT_SECONDS
    to_send: bytes | None = json.dumps(request).encode()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            while time.monotonic() < deadline:
                if stop.is_set():
                    raise ShutdownRequested
                with suppress(subprocess.TimeoutExpired):
                    return dict(json.loads(process.communicate(to_send, STOP_CHECK_SECONDS)[0]))
                to_send = None
        except ValueError:
            raise RequestFailed(f"Apprise ended with status {process.returncode}") from None
        finally:
            process.kill()
    raise RequestFailed(f"no complete answer within {TIMEOUT_SECONDS} s")
