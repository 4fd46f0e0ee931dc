"""A language model that answers questions: checked before its first use, and within a budget."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from storysofar.consumers.http_exchange import RequestFailed, RequestTimedOut
from storysofar.consumers.llm import model_check, prompts
from storysofar.consumers.llm.chat_client import ChatClient
from storysofar.consumers.llm.prompts import Choice
from storysofar.consumers.llm.reply_forms import BadReply
from storysofar.consumers.llm.settings import LlmSettings
from storysofar.engine.domain.llm_types import Answer, LlmVersion, Question, StoryOutline
from storysofar.engine.domain.timeline_types import Quote, short_hash
from storysofar.state.llm_records import LlmUsage
from storysofar.state.side_table import SideTable

DAY = 86_400
# A server may put another model behind the same name, so a pass does not last for ever.
PASS_SECONDS = 7 * DAY
# A model that failed the check is given it again after this long.
RECHECK_SECONDS = 3_600
# Each call that times out halves the batches, down to this many lines.
FEWEST_LINES = 4
# If more of a batch's questions than this get no valid answer, the fault is the model's.
MAX_SPOILERS = 2
# To estimate a call's cost before the server reports it. Both err on the high side.
CHARACTERS_A_TOKEN, REPLY_TOKENS_A_LINE = 3, 20


class LanguageModel:
    def __init__(
        self,
        settings: LlmSettings,
        usage: SideTable[LlmUsage],
        stop: threading.Event,
        on_call: Callable[[int, bool], None] = lambda tokens, failed: None,
    ) -> None:
        """All processes with the same `usage` table share one budget."""
        self.version = LlmVersion(settings.llm_model or "", prompts.VERSION)
        self.timeout, self._daily_tokens = settings.llm_timeout, settings.llm_daily_tokens
        self._client, self._usage, self._on_call = ChatClient(settings, stop), usage, on_call
        self._most_lines = prompts.MAX_LINES
        self._checked_as = short_hash((settings.llm_url, prompts.VERSION))

    def answers(
        self,
        questions: Sequence[Question],
        outline: StoryOutline,
        before_call: Callable[[Collection[Quote]], None],
    ) -> Iterator[list[Answer]]:
        """Yield the answers a batch at a time. Raises `RequestFailed` if the model cannot go on."""

        def ask(batch: Sequence[Question], outline: StoryOutline) -> list[Choice]:
            before_call({*outline.headlines, *(quote for each in batch for quote in each.quotes)})
            return self._ask(batch, outline)

        passes = (self._usage.get(self.version.model) or LlmUsage()).passed_at
        has_passed = time.time() < passes.get(self._checked_as, 0) + PASS_SECONDS
        if not has_passed and not (result := self._check(ask)).passed:
            raise RequestFailed(f"{result}; see `storysofar llm check`", RECHECK_SECONDS)
        for batch in prompts.in_batches(questions, self._most_lines):
            try:
                yield self._as_answers(batch, ask(batch, outline))
            except BadReply:
                # If it can answer a harmless question, then one of these lines is at fault.
                ask([model_check.harmless(like=batch[0])], model_check.OUTLINE)
                yield from self._around_the_fault(batch, replace(outline, headlines=()), ask)

    def check(self) -> model_check.ModelCheck:
        return self._check(self._ask)

    def _check(self, ask: model_check.Ask) -> model_check.ModelCheck:
        result = model_check.check_model(self.version.model, ask)
        passed = {self._checked_as: time.time() if result.passed else 0.0}
        self._change_usage(lambda old: replace(old, passed_at=old.passed_at | passed))
        return result

    def _around_the_fault(
        self, batch: Sequence[Question], outline: StoryOutline, ask: model_check.Ask
    ) -> Iterator[list[Answer]]:
        """Halve the batch until the question that spoils it is alone, and leave that unanswered."""
        parts, spoilers = _halves(batch), 0
        while parts:
            try:
                yield self._as_answers(part := parts.pop(0), ask(part, outline))
            except BadReply:
                if len(part) > 1:
                    parts[:0] = _halves(part)
                elif (spoilers := spoilers + 1) > MAX_SPOILERS:
                    raise
                else:
                    yield self._as_answers(part, [Choice(None)])

    def _ask(self, batch: Sequence[Question], outline: StoryOutline) -> list[Choice]:
        prompt = prompts.prompt_for(batch, outline)
        estimate = len(prompt.instructions + prompt.lines) // CHARACTERS_A_TOKEN
        estimate += REPLY_TOKENS_A_LINE * prompt.lines.count("\n")
        self._reserve(estimate)
        tokens, failed = 0, True
        try:
            reply = self._client.complete(prompt)
            tokens = reply.tokens or estimate
            choices, failed = prompt.read(reply.text), False
            return choices
        except RequestTimedOut:
            tokens, self._most_lines = estimate, max(self._most_lines // 2, FEWEST_LINES)
            raise
        finally:
            self._on_call(tokens, failed)
            self._change_usage(lambda old: old.with_call(tokens - estimate, failed=failed))

    def _reserve(self, tokens: int) -> None:
        def reserved(old: LlmUsage) -> LlmUsage:
            if old.tokens + tokens > self._daily_tokens:
                raise RequestFailed(
                    f"today's budget of {self._daily_tokens:,} tokens is spent; "
                    "raise STORYSOFAR_LLM_DAILY_TOKENS, or wait for midnight in UTC",
                    DAY - time.time() % DAY,
                )
            return replace(old, tokens=old.tokens + tokens)

        self._change_usage(reserved)

    def _change_usage(self, change: Callable[[LlmUsage], LlmUsage]) -> None:
        now = time.time()
        self._usage.change(self.version.model, lambda old: change((old or LlmUsage()).on(now)))

    def _as_answers(self, batch: Sequence[Question], choices: Sequence[Choice]) -> list[Answer]:
        now = round(time.time(), 3)
        return [
            Answer(each.key, self.version, now, tuple(q.article_id for q in each.quotes), *choice)
            for each, choice in zip(batch, choices, strict=True)
        ]


def _halves(batch: Sequence[Question]) -> list[Sequence[Question]]:
    return [half for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]) if half]
