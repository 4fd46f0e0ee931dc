"""Which loops each kind of process runs. Each returns once a signal has stopped it."""

from contextlib import closing, suppress
from pathlib import Path

from storysofar import api
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.processes.deployment import Deployment
from storysofar.processes.worker_process import monitored, start_worker
from storysofar.state.sqlite.archive import Archive


def consume(deployment: Deployment) -> None:
    with start_worker("consume", deployment) as worker:
        worker.run(worker.consume)


def schedule(deployment: Deployment) -> None:
    with start_worker("schedule", deployment) as worker:
        worker.run(worker.schedule)


def serve(deployment: Deployment) -> None:
    from storysofar.processes.sign_in_link import authenticator_for
    from storysofar.web.server import listen

    if deployment.archive:
        api.archive([], deployment.archive)  # Creates it, or says now that it is no archive.
    listener = listen(deployment.host, deployment.port)
    with listener, start_worker("serve", deployment) as worker:
        auth = authenticator_for(worker.store, deployment.token, listener)
        loops = [lambda: worker.serve(listener, auth), worker.schedule, worker.watch_stored_feeds]
        if deployment.kafka:
            loops.append(worker.consume)
        if deployment.feeds:
            loops.append(worker.watch_configured_feeds)
        worker.run(*loops)


def archive(deployment: Deployment, path: Path, processes: int | None) -> None:
    from storysofar.consumers.kafka.archive_consumer import keep_archive

    with (
        closing(Archive(path)) as opened,
        monitored("archive", deployment) as (monitor, stop),
        suppress(ShutdownRequested),
    ):
        keep_archive(opened, deployment, monitor, stop, processes)
