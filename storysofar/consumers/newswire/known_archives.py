"""Remembering which archives a store has been used with, so that an erasure can reach them all."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from os import PathLike
from pathlib import Path

from storysofar.state.sqlite.archive import Archive
from storysofar.state.store_protocol import Store


def note_archive(store: Store, path: str | PathLike[str]) -> None:
    if not store.archives.get(name := str(Path(path).resolve())):
        store.archives.change(name, lambda _: True)


@contextmanager
def known_archives(store: Store) -> Iterator[list[Archive]]:
    """Open the remembered archives that exist on this machine."""
    with ExitStack() as opened:
        paths = filter(Path.exists, map(Path, sorted(store.archives.all())))
        yield [opened.enter_context(closing(Archive(path, create=False))) for path in paths]
