"""What the processes that ask a language model share through the store, apart from its answers."""

from dataclasses import dataclass, field, replace

from storysofar.engine.domain.llm_types import LlmVersion


@dataclass(frozen=True, slots=True)
class LlmUsage:
    """One model's use on one day in UTC, and when it last passed the check."""

    day: int = 0  # since the epoch
    calls: int = 0
    tokens: int = 0
    errors: int = 0
    passed_at: dict[str, float] = field(default_factory=dict)  # by a hash of server and prompt

    def on(self, now: float) -> "LlmUsage":
        """The record, with its counts started afresh if they are an earlier day's."""
        day = int(now // 86_400)
        return self if day <= self.day else replace(self, day=day, calls=0, tokens=0, errors=0)

    def with_call(self, tokens: int, *, failed: bool) -> "LlmUsage":
        tokens = max(self.tokens + tokens, 0)
        return replace(self, calls=self.calls + 1, tokens=tokens, errors=self.errors + failed)


@dataclass(frozen=True, slots=True)
class LlmProgress:
    """Who is asking about a story, and up to which stamp it has no open question."""

    holder: str = ""
    until: float = 0.0
    settled: tuple[LlmVersion, int] | None = None
