"""What the built-in models have said of a story's lines, in the form in which that is stored.

It spares a process that has just started from running the encoder over every line again. It holds
hashes and numbers, and no words. Losing it costs only time.
"""

from dataclasses import dataclass, field


@dataclass(slots=True)
class TextReadings:
    key: int  # a hash of the text
    scores: dict[int, tuple[float, ...]] = field(default_factory=dict)  # by a hash of its setting
    relations: dict[int, tuple[float, ...]] = field(default_factory=dict)  # by the other text's key
    topic: bytes = b""


@dataclass(frozen=True, slots=True)
class Readings:
    models: str  # the version of the models that gave them
    texts: list[TextReadings]
