"""A scheduler's job of asking the language model, beside publishing and never in its way."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.llm.language_model import LanguageModel
from storysofar.consumers.llm.settings import LlmSettings
from storysofar.consumers.llm.stored_story import StoredStoryQuestions, is_for_llm
from storysofar.consumers.llm.story_lease import LeaseTaken
from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.consumers.scheduling.backoff import Backoff
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.errors import ShutdownRequested, Unavailable
from storysofar.state.heartbeat_types import LlmState, RecentFailure
from storysofar.state.store_protocol import Store, StoryHead

# After a failure, the first wait and the longest, in seconds.
RETRY = 1.0, 300.0

_log = logging.getLogger("storysofar")


class BackgroundAsker:
    def __init__(
        self,
        store: Store,
        publisher: Publisher,
        settings: LlmSettings,
        monitor: ProcessMonitor,
        stop: threading.Event,
        owns: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self._store, self._publisher, self._monitor = store, publisher, monitor
        self._stop, self._owns = stop, owns
        self._model = LanguageModel(settings, store.llm_usage, stop, monitor.llm_called)
        self._state = LlmState(self._model.version.model, settings.llm_daily_tokens)
        self._backoff = Backoff(*RETRY)
        self._failing: dict[str, Backoff] = {}
        self._failed_at: dict[str, float] = {}
        # For each story with open questions: the ranking that they were counted at, and its lines.
        self._waiting: dict[str, tuple[int, int]] = {}
        self._report()

    def tick(self) -> None:
        with suppress(Unavailable):  # The scheduler reports an outage of the store.
            due = self._due()
            self._waiting = {
                h.story: self._waiting[h.story] for h in due if h.story in self._waiting
            }
            for head in due:
                if self._stop.is_set():
                    return
                if not (head.story in self._failing and self._failing[head.story].waiting):
                    self._attend_to(head)
            if not self._waiting:
                self._state = replace(self._state, failure=None)
            self._report()

    def _due(self) -> list[StoryHead]:
        """The stories that have been ranked since they were settled, the latest news first.

        Those that the model failed on come last, in turn, in case the fault lies with their lines.
        """
        settled = {
            story: each.settled[1]
            for story, each in self._store.llm_progress.all().items()
            if each.settled and each.settled[0] == self._model.version
        }
        heads = (
            head for head in self._store.heads() if is_for_llm(head) and self._owns(head.story)
        )
        due = (head for head in heads if head.ranked > settled.get(head.story, 0))
        return sorted(due, key=lambda h: (self._failed_at.get(h.story, 0), -(h.news_at or 0)))

    def _attend_to(self, head: StoryHead) -> None:
        story = head.story
        source = StoredStoryQuestions(self._store, self._publisher, story, self._model, self._stop)

        def progress(done: int = 0, _: int = 0) -> None:
            self._waiting[story] = head.ranked, source.waiting_lines
            if done:
                self._backoff.succeeded()
                self._state = replace(self._state, failure=None)
            self._report()

        try:
            if not self._backoff.waiting:
                source.ask_all(progress)
                self._waiting.pop(story, None)
                self._failed_at.pop(story, None)
            elif self._waiting.get(story, (0, 0))[0] != head.ranked:
                source.open_questions()
                progress()
            self._failing.pop(story, None)
        except LeaseTaken:
            self._waiting.pop(story, None)
        except RequestFailed as error:
            self._failed_at[story] = time.time()
            self._note_failure(error)
        except (Unavailable, ShutdownRequested):
            raise
        except Exception:
            self._failing.setdefault(story, Backoff(*RETRY)).failed()
            _log.exception("finding a story's questions failed", extra={"story": story})

    def _note_failure(self, error: RequestFailed) -> None:
        seconds = self._backoff.failed(at_least=error.retry_after)
        _log.warning("language model failed", extra={"error": str(error), "retry_in": seconds})
        since = self._state.failure.since if self._state.failure else time.time()
        self._state = replace(self._state, failure=RecentFailure(since, str(error)))

    def _report(self) -> None:
        waiting = sum(lines for _, lines in self._waiting.values())
        self._monitor.set_llm(replace(self._state, waiting=waiting))
