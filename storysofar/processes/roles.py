"""Which loops each kind of process runs. Each returns once a signal has stopped it."""

from contextlib import closing, suppress
from pathlib import Path

from storysofar import api
from storysofar.consumers.running.backoff import Stopped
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
    from storysofar.web.access import is_loopback
    from storysofar.web.server import listen

    if deployment.archive:
        api.archive([], deployment.archive)  # Creates it, or says now that it is no archive.
    guarded = bool(deployment.token)
    if not guarded and not is_loopback(deployment.host):
        with api.connect(deployment.store) as stories:
            guarded = bool(stories.list_tokens())
    listener = listen(deployment.host, deployment.port, guarded)
    with listener, process("serve", deployment) as worker:
        consuming = [worker.consume] if deployment.kafka else []
        watching = [worker.watch] if deployment.feeds else []
        always = lambda: worker.serve(listener), worker.schedule, worker.watch_stored
        worker.run(*always, *consuming, *watching)


def archive(deployment: Deployment, path: Path, processes: int | None) -> None:
    from storysofar.consumers.kafka.archive import keep_archive

    with (
        closing(Archive(path)) as opened,
        monitored("archive", deployment) as (monitor, stop),
        suppress(Stopped),
    ):
        keep_archive(opened, deployment, monitor, stop, processes)
