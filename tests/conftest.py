import gc
import os
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from storysofar import Stories
from storysofar.consumers.sized_cache import DEFAULT_MEGABYTES, SizedCache
from storysofar.engine import function_cache
from storysofar.state import open_store
from tests.environment import isolate
from tests.servers import Kafka, Missing, Redis, RedisCluster, command
from tests.servers.feeds import FeedServer
from tests.servers.llm import LlmServer
from tests.servers.receivers import Receiver
from tests.servers.redis import QUICK

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail if a server is missing.")


def pytest_configure(config):
    patch, folder = pytest.MonkeyPatch(), TemporaryDirectory()
    config.add_cleanup(patch.undo)
    config.add_cleanup(folder.cleanup)
    # Each core has a worker already, and the idle threads of NumPy's BLAS spin.
    patch.setenv("OPENBLAS_NUM_THREADS", "1")
    isolate(patch, Path(folder.name))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Give each file to one worker, which then starts its browser and encodes its news only once.

    A test may name a wider group. Those go first, with the web's, since they are the longest.
    """
    items.sort(key=lambda item: (not _group(item), not item.nodeid.startswith("tests/web/")))
    for item in items:
        if not _group(item):
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))


def _group(item):
    return item.get_closest_marker("xdist_group")


def pytest_collection_finish():
    """Spare the garbage collector from going through every test and module again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Skip a test whose server or program is missing, and say how to get it."""
    try:
        return (yield)
    except Missing as missing:
        if item.config.getoption("--no-skips"):
            raise
        pytest.skip(str(missing))


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(autouse=True)
def forked_unless_cold(request):
    command.may_fork = not request.node.get_closest_marker("cold")


@pytest.fixture(scope="session")
def launch(tmp_path_factory):
    """A real server in a folder of its own, which runs for as long as a `with` block lasts."""
    return lambda kind, **options: kind(tmp_path_factory.mktemp(kind.__name__), **options)


@pytest.fixture(scope="session")
def redis_server(launch):
    with launch(Redis, options=QUICK) as server:
        yield server


@pytest.fixture(scope="session")
def cluster_server(launch):
    with launch(RedisCluster) as server:
        yield server


@pytest.fixture(scope="session")
def broker(launch):
    with launch(Kafka) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    redis_server.flush()
    return redis_server.url


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.redis)])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "news.db")
    server = request.getfixturevalue(f"{request.param}_server")
    server.flush()
    return server.url


@pytest.fixture
def store(store_url):
    with closing(open_store(store_url)) as opened:
        yield opened


@pytest.fixture(autouse=True)
def nothing_kept():
    """So that what one test left in memory cannot change the steps that another takes."""
    SizedCache.resize(DEFAULT_MEGABYTES)


@pytest.fixture
def encodings_spared(monkeypatch):
    """A small cache then drops days and stories, but not the sentences that other tests encoded."""
    monkeypatch.setattr(function_cache, "set_limit", lambda _: None)


@pytest.fixture
def stories(store):
    return Stories(store)


@pytest.fixture
def publisher():
    """A site on loopback that offers feeds."""
    with FeedServer() as server:
        yield server


@pytest.fixture
def receiver():
    """A webhook on loopback."""
    with Receiver() as server:
        yield server


@pytest.fixture
def llm(tmp_path):
    """A stand-in for a language model, on loopback."""
    with LlmServer(tmp_path / "llm-cache") as server:
        yield server


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder, and check that it shows no traceback."""

    def run(*arguments, stdin="", **variables):
        with TemporaryDirectory() as folder:
            given, *outputs = (Path(folder, name) for name in ("stdin", "stdout", "stderr"))
            given.write_text(stdin, encoding="utf-8")
            child = command.start(arguments, tmp_path, os.environ | variables, given, *outputs)
            try:
                status = child.wait(120)
            finally:
                child.kill()
            stdout, stderr = (path.read_text(encoding="utf-8") for path in outputs)
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    return run
