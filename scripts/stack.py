"""docker/compose.yaml with no Docker, Prometheus or Grafana: the same commands, on free ports."""

import secrets
import signal
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.servers import Kafka, Missing, Redis, Worker, free_port

COMPOSE = Path(__file__).parents[1] / "docker" / "compose.yaml"


@dataclass
class Stack:
    kafka: Kafka
    redis: Redis
    workers: dict[str, Worker]
    web_port: int
    token: str


def services():
    return yaml.safe_load(COMPOSE.read_text())["services"]


@contextmanager
def stack(folder):
    described = services()
    properties = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): value
        for name, value in described["kafka"]["environment"].items()
    }
    with ExitStack() as running:
        redis = running.enter_context(Redis(folder, described["redis"]["command"][1:]))
        kafka = running.enter_context(Kafka(folder, properties))
        up = Stack(kafka, redis, {}, free_port(), secrets.token_urlsafe())
        for name, service in described.items():
            if "build" in service:
                port = free_port()
                local = {"KAFKA": kafka.address, "STORE": redis.url, "HOST": "127.0.0.1"}
                local |= {"METRICS_PORT": port, "PORT": up.web_port, "TOKEN": up.token}
                variables = {
                    key: str(local.get(key.removeprefix("STORYSOFAR_"), value))
                    for key, value in service["environment"].items()
                    if value is not None  # Compose passes these on from the shell.
                }
                log = folder / f"{name}.log"
                worker = Worker(service["command"], log, port=port, variables=variables)
                up.workers[name] = running.enter_context(worker)
        yield up


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder, stack(Path(folder)) as up:
        print(f"Running, with logs and data in {folder}. Ctrl-C stops it and deletes them.\n")
        print(f"  export STORYSOFAR_KAFKA={up.kafka.address} STORYSOFAR_STORE={up.redis.url}")
        print("  .venv/bin/storysofar send storysofar/sample/story.jsonl --story flood --rate 2 &")
        print("  .venv/bin/storysofar follow flood\n")
        print(f"Pages are at http://127.0.0.1:{up.web_port}/ (token: {up.token})", flush=True)
        signal.pause()


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except Missing as missing:
        sys.exit(str(missing))
