"""Asking about a story until it has no open question.

Answers change which lines are chosen, and so raise new questions. It takes a few rounds.
"""

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Protocol

from storysofar.consumers.http_exchange import RequestFailed, RequestTimedOut
from storysofar.consumers.llm.language_model import LanguageModel
from storysofar.consumers.llm.settings import Progress
from storysofar.consumers.llm.story_lease import LeaseTaken, StoryLease
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.engine.domain.llm_types import Answer, LineQuestion, OpenQuestions
from storysofar.engine.domain.timeline_types import Quote

# A story that keeps changing would otherwise never be done.
MAX_ROUNDS = 12
# A caller who is waiting tries this many times, and waits no longer than this for each.
TRIES, LONGEST_WAIT = 3, 60
LEASE_POLL_SECONDS = 0.5


class StoryChanged(Exception):
    """The open questions must be found again, since some may no longer be fit to send."""


class QuestionSource(Protocol):
    def open_questions(self) -> OpenQuestions: ...

    def before_call(self, sent: Collection[Quote]) -> None:
        """May raise `StoryChanged`."""

    def keep(self, answers: Sequence[Answer]) -> None: ...


def ask_in_rounds(
    source: QuestionSource, model: LanguageModel, lease: StoryLease, progress: Progress
) -> bool:
    """Returns whether no question is left. Raises `RequestFailed` if the model cannot go on."""

    def before_call(sent: Collection[Quote]) -> None:
        source.before_call(sent)
        lease.renew()

    done = 0
    for number in range(MAX_ROUNDS):
        questions, outline = source.open_questions()
        if not questions:
            return True
        if number == 0:  # Grades decide which lines are worth comparing.
            questions = [each for each in questions if isinstance(each, LineQuestion)] or questions
        progress(done, total := done + len(questions))
        with suppress(StoryChanged):
            for answers in model.answers(questions, outline, before_call):
                source.keep(answers)
                done += sum(each.choice is not None for each in answers)
                progress(done, total)
    return False


def with_retries(
    ask: Callable[[Progress], object], progress: Progress, stop: threading.Event
) -> None:
    """For a caller who is waiting: outlast another process's lease, and brief faults."""
    backoff, failures = Backoff(1), 0

    def noted(done: int, total: int) -> None:
        nonlocal failures
        if done:  # Under a rate limit every other call may fail, and the work still gets done.
            failures = 0
            backoff.succeeded()
        progress(done, total)

    while True:
        try:
            ask(noted)
            return
        except LeaseTaken:
            wait = LEASE_POLL_SECONDS
        except RequestFailed as error:
            failures, wait = failures + 1, backoff.failed(at_least=error.retry_after)
            if failures == TRIES or wait > LONGEST_WAIT or isinstance(error, RequestTimedOut):
                raise
        if stop.wait(wait):
            raise ShutdownRequested
