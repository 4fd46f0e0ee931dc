"""Asking about the story of a build or a search, whose answers are kept in a cache folder."""

import math
import os
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.llm.language_model import LanguageModel
from storysofar.consumers.llm.question_rounds import ask_in_rounds, with_retries
from storysofar.consumers.llm.settings import LlmRequest, LlmSettings, Progress
from storysofar.consumers.llm.story_lease import StoryLease
from storysofar.engine.domain.errors import StoreError
from storysofar.engine.domain.llm_types import (
    Answer,
    LlmVersion,
    ModelAnswers,
    OpenQuestions,
    count_lines,
)
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Quote, short_hash
from storysofar.engine.grading.answer_sheet import AnswerSheet
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.formats.display_text import counted
from storysofar.state.sqlite.store import SqliteStore
from storysofar.state.store_protocol import Store, StoryHead

# A story with no keywords is known by this many of its chief terms. More would drift as it grows.
NAMING_TERMS = 2

_STOOD_IN = "the built-in reader stood in for the language model"


def draft_with_llm(
    story: LoadedStory, settings: Settings, llm: LlmRequest
) -> tuple[EngineDraft, str]:
    """The draft, by the model's answers, and a note if it had to do without any of them."""
    if not (llm.settings.llm_url and settings.uses_llm):
        return EngineDraft(story, settings, clock=time.time()), ""
    try:
        with open_cache(llm.settings) as cache:
            return _ask_and_draft(story, settings, llm, cache)
    except StoreError as error:
        return EngineDraft(story, settings, clock=time.time()), f"{_STOOD_IN}: {error}"


def _ask_and_draft(
    story: LoadedStory, settings: Settings, llm: LlmRequest, cache: Store
) -> tuple[EngineDraft, str]:
    model = LanguageModel(llm.settings, llm.usage or cache.llm_usage, llm.stop)
    source = _CachedQuestions(story, settings, cache, model.version, llm.patience)

    def ask(progress: Progress) -> None:
        source.before_call(())  # Patience may run out while another process has the lease.
        with StoryLease(cache.llm_progress, source.name, model.timeout) as lease:
            ask_in_rounds(source, model, lease, progress)

    cause = "it gave no valid answer"
    if source.open_questions().questions:
        try:
            with_retries(ask, llm.progress, llm.stop)
        except RequestFailed as error:
            cause = str(error)
        source.open_questions()
    left = count_lines([*source.sheet.missing.values(), *source.sheet.unanswerable.values()])
    return source.draft, f"{_STOOD_IN} on {counted(left, 'line')}: {cause}" if left else ""


@contextmanager
def open_cache(settings: LlmSettings) -> Iterator[Store]:
    """The cache is a store that has answers and no stories. It holds no article's words or id."""
    home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    try:
        folder = Path(settings.llm_cache or Path(home, "storysofar")).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        cache = SqliteStore(folder / "answers.db")
    except (OSError, RuntimeError, StoreError) as error:
        raise StoreError(
            f"cannot keep the language model's answers: {error}; "
            "name a folder in STORYSOFAR_LLM_CACHE"
        ) from None
    with closing(cache):
        yield cache


class _CachedQuestions:
    """See `QuestionSource`."""

    def __init__(
        self,
        story: LoadedStory,
        settings: Settings,
        cache: Store,
        version: LlmVersion,
        patience: float,
    ) -> None:
        self._story, self._settings, self._cache, self._version = story, settings, cache, version
        self._deadline = time.monotonic() + patience
        self.name = short_hash(settings.keywords or sorted(story.subject.chief_terms(NAMING_TERMS)))
        self.sheet, self.draft = AnswerSheet({}, ()), EngineDraft(story, settings)

    def open_questions(self) -> OpenQuestions:
        answers = ModelAnswers(self._cache.held_answers(self.name)).of(self._version)
        self.sheet = AnswerSheet(answers, self._settings.keywords)
        self.draft = EngineDraft(self._story, self._settings, clock=time.time(), sheet=self.sheet)
        self.draft.timeline()
        return self.draft.open_questions()

    def before_call(self, sent: Collection[Quote]) -> None:
        if time.monotonic() > self._deadline:
            raise RequestFailed("it is slow; ask again, and it will go on from there", math.inf)

    def keep(self, answers: Sequence[Answer]) -> None:
        self._cache.hold_answers(StoryHead(self.name), [replace(a, articles=()) for a in answers])
