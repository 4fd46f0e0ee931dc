"""Loading the shipped models, set up to use a given number of processes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from storysofar.consumers.process_pool import ProcessPool
from storysofar.engine.domain.model_protocols import Models
from storysofar.models import shipped
from storysofar.models.line_scoring_model import FittedLineScorer
from storysofar.models.sentence_pair_model import FittedPairModel


@contextmanager
def models_on(processes: int | None) -> Iterator[Models]:
    if processes == 1:
        yield shipped()
        return
    with closing(ProcessPool(processes)) as pool:
        reader, pairs = FittedLineScorer(threads=pool.processes), FittedPairModel(pool.processes)
        yield replace(shipped(), spread=pool.map, reader=reader, pairs=pairs)
