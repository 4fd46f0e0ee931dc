"""Which loops each kind of process runs. Each returns once a signal has stopped it."""

from contextlib import closing, suppress
from pathlib import Path

from storysofar import api
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.processes.deployment import Deployment
from storysofar.processes.process import monitored, process
from storysofar.state.sqlite.archive import Archive


def consume(deployment: Deployment) -> None:
    with process("consume", deployment) as worker:
        worker.run(worker.consume)


def schedule(deployment: Deployment) -> None:
    with process("schedule", deployment) as worker:
        worker.run(worker.schedule)


def serve(deployment: Deployment) -> None:
    from storysofar.processes.sign_in import keys_for
    from storysofar.web.server import listen

    if deployment.archive:
        api.archive([], deployment.archive)  # Creates it, or says now that it is no archive.
    listener = listen(deployment.host, deployment.port)
    with listener, process("serve", deployment) as worker:
        keys = keys_for(worker.store, deployment.token, listener)
        consuming = [worker.consume] if deployment.kafka else []
        watching = [worker.watch] if deployment.feeds else []
        always = lambda: worker.serve(listener, keys), worker.schedule, worker.watch_stored
        worker.run(*always, *consuming, *watching)


def archive(deployment: Deployment, path: Path, processes: int | None) -> None:
    from storysofar.consumers.kafka.archive import keep_archive

    with (
        closing(Archive(path)) as opened,
        monitored("archive", deployment) as (monitor, stop),
        suppress(ShutdownRequested),
    ):
        keep_archive(opened, deployment, monitor, stop, processes)
