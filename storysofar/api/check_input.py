"""Seeing how input would be read, without storing any of it."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from storysofar.formats.input_check import CheckedInput, check_input
from storysofar.formats.input_reading import list_files, read_body, read_file
from storysofar.formats.read_options import DEFAULTS, ReadOptions


def check(
    source: bytes | str | PathLike[str],
    *,
    map: Iterable[str] = (),
    encoding: str | None = None,
    day_first: bool | None = None,
    private_networks: str = "",
) -> list[CheckedInput]:
    """How some bytes, a file, each file in a folder, or what is at a URL would be read."""
    options = ReadOptions(tuple(map), encoding, day_first, given_as="settings")
    return list(check_with(source, options, private_networks))


def check_with(
    source: bytes | str | PathLike[str], options: ReadOptions = DEFAULTS, private_networks: str = ""
) -> Iterable[CheckedInput]:
    """As `check`, but with the options already parsed, and one file at a time."""
    if isinstance(source, bytes):
        return [check_input("body", options, partial(read_body, source, "body", options))]
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        return [_check_feed(source, options, private_networks)]
    return (
        check_input(str(file), options, partial(read_file, file, lambda stream: stream, options))
        for file in list_files([Path(source)])
    )


def _check_feed(url: str, options: ReadOptions, private_networks: str) -> CheckedInput:
    import threading

    from storysofar.consumers.feeds.fetch import fetch
    from storysofar.consumers.feeds.poller import read_fetched
    from storysofar.consumers.feeds.settings import Feed
    from storysofar.consumers.http_exchange import RequestFailed

    feed = Feed(url, story="check", private_networks=private_networks)
    try:
        fetched = fetch(feed, (), threading.Event())
    except RequestFailed as failure:
        raise RequestFailed(f"{feed.name}: {failure}") from None
    assert fetched, "only a conditional request is answered with nothing"
    return check_input(feed.name, options, partial(read_fetched, feed, fetched, options))
