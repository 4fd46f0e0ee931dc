"""What a summariser is given and what it returns."""

from collections.abc import Callable, Sequence

from storysofar.engine.domain.model_protocols import Embed

# From a day's sentences in canonical order, a limit and an embedder, to the indexes of the best
# sentences, best first: at least `limit` if there are as many. A higher limit only adds to the end.
Summariser = Callable[[Sequence[str], int, Embed], list[int]]
