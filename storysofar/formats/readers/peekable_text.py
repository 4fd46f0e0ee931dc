"""A stream of text whose opening can be looked at before a reader is chosen for it."""

import io
from collections import deque
from collections.abc import Generator
from typing import IO

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.input_limits import MAX_LINE, MAX_SKIPPED

LONG_LINE = f"the line is over the limit of {MAX_LINE:,} characters"
NOT_READ = "the rest was not read"
# After this many blank lines in a row, more are read in chunks, so that millions take little time.
# Doing so sooner could block on a pipe.
BLANK_RUN = 20
CHUNK = 2**16


class PeekableText:
    def __init__(self, name: str, stream: IO[str]) -> None:
        self.name = name
        self._stream = stream
        self._peeked: deque[str] = deque()
        self._buffer = io.StringIO()  # read from the stream, after what was peeked at
        self._blank_run = 0

    def peek(self, count: int) -> list[str]:
        """The first `count` lines that are not blank, stripped. Call it before reading."""
        lines = [stripped for line in self._peeked if (stripped := line.strip())]
        size = sum(map(len, self._peeked))
        while len(lines) < count and size <= MAX_LINE and (line := self._unread_line()):
            self._peeked.append(line)
            size += len(line)
            if stripped := line.strip():
                lines.append(stripped)
        return lines[:count]

    def read(self, size: int) -> str:
        if self._peeked:
            self._buffer = io.StringIO("".join(self._peeked) + self._buffer.read())
            self._peeked.clear()
        text = self._buffer.read(size)
        return text + self._stream.read(size - len(text))

    def lines(self) -> Generator[tuple[int, str | None], None, None]:
        """(Number, line) pairs, with None for a line over the limit. Blank lines may be joined."""
        number = 1
        while line := self._next_line():
            if len(line) - line.endswith("\n") <= MAX_LINE:
                yield number, line
                number += line.count("\n")
                continue
            skipped = len(line)
            while line and not line.endswith("\n"):
                if (skipped := skipped + len(line := self._next_line())) > MAX_SKIPPED:
                    raise UnusableInput(f"{LONG_LINE}; {NOT_READ}")
            yield number, None
            number += 1

    def _next_line(self) -> str:
        return self._peeked.popleft() if self._peeked else self._unread_line()

    def _unread_line(self) -> str:
        if self._blank_run >= BLANK_RUN and (run := self._read_blank_run()):
            return run
        if not (line := self._buffer.readline(MAX_LINE + 1)).endswith("\n"):
            line += self._stream.readline(MAX_LINE + 1 - len(line))
        self._blank_run = self._blank_run + 1 if line.isspace() else 0
        # Joining files leaves a byte order mark wherever one of them began.
        return line.removeprefix("\N{BYTE ORDER MARK}")

    def _read_blank_run(self) -> str:
        if not (chunk := self._buffer.read(size := min(self._blank_run, CHUNK))):
            self._buffer = io.StringIO(self._stream.read(size))
            chunk = self._buffer.read()
        end = chunk.rfind("\n", 0, len(chunk) - len(chunk.lstrip())) + 1
        self._buffer.seek(self._buffer.tell() - len(chunk) + end)
        self._blank_run += end
        return "\n" * chunk.count("\n", 0, end)
