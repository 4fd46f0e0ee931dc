"""The nine summarisers that Summarize Dates First compares (section 3.2), behind one interface.

Each is a pure function. All but the embedding ones read the stemmed content words of `terms`
and take their statistics from the day alone, so no other day's articles can change a summary.
"""

from collections.abc import Callable, Sequence

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.summarising.baselines.centrality import (
    embeddingrank,
    lexrank,
    textrank_bm25,
    textrank_overlap,
)
from storysofar.engine.summarising.baselines.centroid import centroid_opt, centroid_rank
from storysofar.engine.summarising.baselines.corerank import corerank
from storysofar.engine.summarising.baselines.elsa import elsa
from storysofar.engine.summarising.baselines.submodular import submodular

# From a day's sentences in canonical order, a limit and an embedder, to the indexes of the best
# sentences, best first: at least `limit` if there are as many. A higher limit only adds to the end.
Summariser = Callable[[Sequence[str], int, Embed], list[int]]

SUMMARISERS: dict[str, Summariser] = {
    "textrank-bm25": textrank_bm25,
    "textrank": textrank_overlap,
    "lexrank": lexrank,
    "corerank": corerank,
    "elsa": elsa,
    "submodular": submodular,
    "centroid-rank": centroid_rank,
    "centroid-opt": centroid_opt,
    "embeddingrank": embeddingrank,
}
