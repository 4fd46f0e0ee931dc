"""The right to ask about one story, which one process has at a time so that none asks twice."""

import secrets
import time
from dataclasses import replace

from storysofar.engine.domain.llm_types import LlmVersion
from storysofar.state.llm_records import LlmProgress
from storysofar.state.side_table import SideTable

# A lease outlasts the longest call by this many seconds. A dead process's then runs out.
SLACK_SECONDS = 30


class LeaseTaken(Exception):
    """Another process is asking about the story."""


class StoryLease:
    def __init__(self, table: SideTable[LlmProgress], story: str, timeout: float) -> None:
        self._table, self._story, self._seconds = table, story, timeout + SLACK_SECONDS
        self._holder = secrets.token_hex(8)
        self.settled: tuple[LlmVersion, int] | None = None  # saved when the lease is given up

    def __enter__(self) -> "StoryLease":
        self._table.change(self._story, self._taken)
        return self

    def renew(self) -> None:
        """Raises `LeaseTaken` if it ran out and was taken, since the questions may be stale."""
        self._table.change(self._story, lambda old: self._taken(self._if_ours(old)))

    def __exit__(self, *_: object) -> None:
        def given_up(old: LlmProgress | None) -> LlmProgress | None:
            is_ours = old and old.holder == self._holder
            return LlmProgress(settled=self.settled) if is_ours else old

        self._table.change(self._story, given_up)

    def _taken(self, old: LlmProgress | None) -> LlmProgress:
        old, now = old or LlmProgress(), time.time()
        if old.holder != self._holder and old.until > now:
            raise LeaseTaken
        return replace(old, holder=self._holder, until=now + self._seconds)

    def _if_ours(self, old: LlmProgress | None) -> LlmProgress:
        if not old or old.holder != self._holder:
            raise LeaseTaken
        return old
