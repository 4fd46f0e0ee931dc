"""Asking about a stored story. Its answers take effect together, so that its entries move once."""

import threading
from collections.abc import Collection, Sequence
from functools import partial

from storysofar.consumers.llm.language_model import LanguageModel
from storysofar.consumers.llm.question_rounds import StoryChanged, ask_in_rounds
from storysofar.consumers.llm.settings import Progress
from storysofar.consumers.llm.story_lease import StoryLease
from storysofar.consumers.scheduling.backoff import retry_during_outage
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.answer_storage import keep_answers
from storysofar.consumers.stories.story_management import settings_of
from storysofar.engine.domain.llm_types import Answer, OpenQuestions, Question, count_lines
from storysofar.engine.domain.timeline_types import Quote
from storysofar.state.store_protocol import Store, StoryHead


def is_for_llm(head: StoryHead) -> bool:
    """A story whose texts were dropped is left as it was."""
    return head.is_listed and head.has_texts and settings_of(head).uses_llm


class StoredStoryQuestions:
    """See `QuestionSource`."""

    def __init__(
        self,
        store: Store,
        publisher: Publisher,
        story: str,
        model: LanguageModel,
        stop: threading.Event,
    ) -> None:
        self._store, self._publisher, self._model, self._stop = store, publisher, model, stop
        self._head = StoryHead(story)
        self._open: dict[str, Question] = {}

    @property
    def waiting_lines(self) -> int:
        return count_lines(self._open.values())

    def ask_all(self, progress: Progress) -> None:
        """Ask, and release the answers. Raises `LeaseTaken` or `RequestFailed`."""
        store, story, model = self._store, self._head.story, self._model
        with StoryLease(store.llm_progress, story, model.timeout) as lease:
            is_settled = ask_in_rounds(self, model, lease, progress)
            stamp = self._head.counter
            if store.release_answers(story):
                stamp += 1  # If the release got a later stamp, the story is looked at again.
            lease.settled = (model.version, stamp) if is_settled else None

    def open_questions(self) -> OpenQuestions:
        story = self._head.story
        held = self._store.held_answers(story)
        self._head, found = self._publisher.open_questions(story, self._model.version, held)
        self._open = {each.key: each for each in found.questions}
        return found

    def before_call(self, sent: Collection[Quote]) -> None:
        """A ban, an erasure, a deletion and turning the model off all raise the generation."""
        store, read = self._store, self._head
        articles = store.articles(read.story, [quote.article_id for quote in sent])
        is_rewritten = any(each.stamp > read.counter for each in articles)
        if is_rewritten or store.head(read.story).generation != read.generation:
            raise StoryChanged

    def keep(self, answers: Sequence[Answer]) -> None:
        retry_during_outage(partial(keep_answers, self._store, self._head, answers), self._stop)
        for each in answers:
            self._open.pop(each.question, None)
