"""Which algorithm does each step. `sdf,ranker=hits` is a preset with one step changed."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.function_cache import cached_function


@dataclass(frozen=True, slots=True)
class Method:
    summariser: Literal[
        "fitted",
        "textrank-bm25",
        "textrank",
        "lexrank",
        "corerank",
        "elsa",
        "submodular",
        "centroid-rank",
        "centroid-opt",
        "embeddingrank",
    ] = "fitted"
    edges: Literal["articles", "w1", "w2", "w3", "w4"] = "articles"
    months: Literal["shared", "scaled", "off"] = "shared"
    cutoff: Annotated[float, Meta(ge=0, le=1)] = 0.8  # for scaled month references
    ranker: Literal["fitted", "in-degree", "degree", "pagerank", "hits", "recency"] = "fitted"
    redundancy: Literal["facts", "cosine", "off"] = "facts"

    @property
    def grades_lines(self) -> bool:
        """Whether lines are graded. The papers' summarisers print what they rank best."""
        return self.summariser == "fitted"

    @property
    def finds_threads(self) -> bool:
        """Whether reports are compared by meaning, which needs the encoder."""
        return self.grades_lines or self.redundancy == "facts"

    @property
    def embeds(self) -> bool:
        return self.summariser in ("submodular", "centroid-rank", "centroid-opt", "embeddingrank")


PRESETS = {
    "default": Method(),
    "sdf": Method("textrank-bm25", "w1", "scaled", ranker="in-degree", redundancy="off"),
    "wilson": Method("textrank-bm25", "w3", "off", ranker="recency", redundancy="cosine"),
}


@cached_function(bytes_per_character=10)
def parse_method(text: str) -> Method:
    preset, *changes = (part.strip() for part in text.lower().split(","))
    if preset not in PRESETS:
        raise InvalidSetting(f"unknown method {preset!r}; choose from {', '.join(PRESETS)}")
    method = PRESETS[preset]
    for change in changes:
        part, _, choice = change.partition("=")
        if (kind := Method.__annotations__.get(part)) is None:
            parts = ", ".join(Method.__annotations__)
            raise InvalidSetting(f"a method has no part {part!r}; write PART=CHOICE for {parts}")
        try:
            method = replace(method, **{part: msgspec.convert(choice, kind, strict=False)})
        except msgspec.ValidationError:
            choices = "0 to 1" if part == "cutoff" else ", ".join(kind.__args__)
            raise InvalidSetting(f"{part} cannot be {choice!r}; choose from {choices}") from None
    return method
