"""Checking the language model, and asking it about a stored story while the caller waits."""

from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.llm.language_model import LanguageModel
from storysofar.consumers.llm.model_check import ModelCheck
from storysofar.consumers.llm.question_rounds import with_retries
from storysofar.consumers.llm.settings import LlmRequest
from storysofar.consumers.llm.stored_story import StoredStoryQuestions, is_for_llm
from storysofar.consumers.llm.unstored_story import open_cache
from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.errors import Conflict, InvalidSetting
from storysofar.state.llm_records import LlmUsage
from storysofar.state.side_table import SideTable
from storysofar.state.store_protocol import Store


def check_llm(asking: LlmRequest | None = None) -> ModelCheck:
    """Try the language model on a few invented lines whose answers are known."""
    asking = asking or LlmRequest()
    with open_cache(asking.settings) as cache:
        try:
            return _model(asking, cache.llm_usage).check()
        except RequestFailed as error:
            raise RequestFailed(f"the language model could not be checked: {error}") from None


def ask_about_story(store: Store, publisher: Publisher, story: str, asking: LlmRequest) -> None:
    model = _model(asking, store.llm_usage)
    if not is_for_llm(store.head(story)):
        raise Conflict(
            f"no language model reads {story!r}: its llm setting is off, its method grades no "
            "lines, or its texts were dropped"
        )
    source = StoredStoryQuestions(store, publisher, story, model, asking.stop)
    try:
        with_retries(source.ask_all, asking.progress, asking.stop)
    except RequestFailed as error:
        raise RequestFailed(f"the language model did not finish: {error}") from None


def _model(asking: LlmRequest, usage: SideTable[LlmUsage]) -> LanguageModel:
    if not asking.settings.llm_url:
        raise InvalidSetting(
            "no language model is named; set STORYSOFAR_LLM_URL and STORYSOFAR_LLM_MODEL"
        )
    return LanguageModel(asking.settings, usage, asking.stop)
