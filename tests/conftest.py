import os
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import settings

from storysofar import Stories
from storysofar.consumers.sized_cache import DEFAULT_MEGABYTES, SizedCache
from storysofar.state import open_store
from tests.servers import Kafka, Missing, Redis, RedisCluster
from tests.servers.feeds import FeedServer
from tests.servers.redis import QUICK

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail if a server is missing.")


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


@pytest.fixture(scope="session", autouse=True)
def state_home(tmp_path_factory):
    """So that no server that a test starts uses the developer's own token."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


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
def stories(store):
    return Stories(store)


@pytest.fixture
def publisher(monkeypatch):
    """A site on loopback that offers feeds."""
    monkeypatch.setenv("no_proxy", "*")
    with FeedServer() as server:
        yield server


@pytest.fixture
def cli(tmp_path):
    """Run the real command in an empty folder, and check that it shows no traceback."""

    def run(*arguments, stdin=None, **variables):
        result = subprocess.run(
            [sys.executable, "-m", "storysofar", *map(str, arguments)],
            input=stdin,
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert "Traceback" not in result.stderr
        return result

    return run
