"""Run the API's examples against a new server, and record their answers for its reference."""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import msgspec

from storysofar import sample
from storysofar.state import open_store
from storysofar.state.heartbeat_types import Heartbeat
from storysofar.web.api.examples import EXAMPLES_FILE, RouteExample, load_examples
from tests.servers import Worker, free_port, wait_for
from tests.servers.feeds import FeedServer, answer

TOKEN = "example"
FEED_HOST = "https://gazette.example"
FEED = [
    {"id": "g-7", "published": "2024-03-28", "text": "Cranes lifted the ferry from the seabed."}
]
LINES, WIDTH = 5, 100


@contextmanager
def example_server(folder: Path) -> Iterator[tuple[httpx.Client, str]]:
    """With what the examples take for granted: feeds, an archive, and a worker that has gone."""
    store, port = open_store(str(folder / "storysofar.db")), free_port()
    store.put_heartbeat(Heartbeat("node-2:7", "consume", at=time.time() - 600))
    store.close()
    arguments = ["serve", "--port", port, "--every", 0.05, "--archive", "news.archive"]
    variables = {"STORYSOFAR_TOKEN": TOKEN, "STORYSOFAR_PRIVATE_NETWORKS": "127.0.0.1"}
    with (
        FeedServer() as publisher,
        Worker(arguments, folder / "serve.log", port=port, variables=variables),
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers={"Authorization": f"Bearer {TOKEN}"}
        ) as client,
    ):
        publisher.offer("/ferry.json", answer(FEED))
        publisher.offer("/all.json", answer(sample.WIRE.read_bytes()))
        publisher.offer("/hook", answer(b""))
        yield client, f"http://{publisher.address}"


def answered(folder: Path) -> Iterator[RouteExample]:
    """Each example with the answer that its command gets, run by a shell as a reader would."""
    with example_server(folder) as (client, publisher):
        paths = client.get("/openapi.json", timeout=60).json()["paths"]
        for example in load_examples():
            command = paths[example.path][example.method.lower()]["x-codeSamples"][0]["source"]
            status, media_type, body = _run(_with_feed_at(publisher, command), folder)
            body = body.replace(publisher, FEED_HOST).replace(socket.gethostname(), "node-1")
            body = re.sub(r"(ssf|whsec)_[\w+/=]+", r"\1_…", body)
            start = "\n".join(line[:WIDTH] for line in body.strip().splitlines()[:LINES])
            got = json.loads(body) if media_type == "application/json" else start or None
            yield msgspec.structs.replace(example, status=status, media_type=media_type, answer=got)
            wait_for(lambda: not client.get("/ops?format=json").json()["staleness"])


def _with_feed_at(publisher: str, command: str) -> str:
    encoded = FEED_HOST.replace("://", "%3A%2F%2F")
    return command.replace(FEED_HOST, publisher).replace(encoded, publisher)


def _run(command: str, folder: Path) -> tuple[int, str, str]:
    result = subprocess.run(
        ["sh", "-c", f"{command} --silent --write-out '\\n%{{http_code}} %{{content_type}}'"],
        cwd=folder,
        env=os.environ | {"STORYSOFAR_TOKEN": TOKEN, "no_proxy": "*"},
        capture_output=True,
        encoding="utf-8",
    )
    body, _, facts = result.stdout.rpartition("\n")
    status, _, media_type = facts.partition(" ")
    if saved := re.search(r"--output (\S+)", command):
        body = (folder / saved[1]).read_text(encoding="utf-8")
    return int(status), media_type.partition(";")[0] if body else "", body


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lines = [msgspec.json.encode(each) for each in answered(Path(scratch))]
    EXAMPLES_FILE.write_bytes(b"[\n" + b",\n".join(lines) + b"\n]\n")
