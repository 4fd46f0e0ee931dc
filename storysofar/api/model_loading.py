"""The shipped models, with as many cores as a caller has asked for."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from storysofar.consumers.process_pool import ProcessPool
from storysofar.engine.domain.model_protocols import Models
from storysofar.models import shipped
from storysofar.models.reader import FittedReader


@contextmanager
def models_on(processes: int | None) -> Iterator[Models]:
    if processes == 1:
        yield shipped()
        return
    with closing(ProcessPool(processes)) as cores:
        yield replace(shipped(), spread=cores.map, reader=FittedReader(threads=cores.processes))
