"""The whole deployment: as the compose file describes it, and under fire."""

import subprocess
import sys

import httpx
import pytest

from scripts import chaos, stack
from storysofar import build, sample
from storysofar.consumers.kafka.settings import KafkaSettings
from storysofar.state import codec
from tests.newsroom import content, sample_records
from tests.servers import wait_for
from tests.servers.process import program

# A named group is handed out early, so these long tests do not end the run with one worker idle.
pytestmark = pytest.mark.xdist_group("deployment")


def test_the_compose_file_is_valid_checks_health_and_opens_only_loopback_ports(monkeypatch):
    monkeypatch.setenv("STORYSOFAR_TOKEN", "secret")
    compose = program("docker-compose", "get it from conda-forge or Docker")
    subprocess.run([compose, "--file", stack.COMPOSE, "config", "--quiet"], check=True)
    for service in stack.services().values():
        assert service["healthcheck"]["test"]
        assert "/tmp" in service.get("tmpfs", []) or not service.get("read_only")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))


@pytest.mark.cold
@pytest.mark.redis
@pytest.mark.kafka
def test_the_compose_files_commands_publish_a_timeline_and_pass_their_health_checks(tmp_path, cli):
    with stack.stack(tmp_path) as up:
        assert (
            cli("send", sample.ARTICLES, "--story", "flood", "--kafka", up.kafka.address).returncode
            == 0
        )
        page = f"http://127.0.0.1:{up.web_port}/stories/flood"
        wait_for(lambda: any(worker.events("published") for worker in up.workers.values()))
        assert "Averwick" in httpx.get(page).text
        settings, expected = KafkaSettings(kafka=up.kafka.address), content(build(sample_records()))
        wait_for(
            lambda: any(
                content(codec.timeline(r.value)) == expected
                for r in chaos.read_topic(settings, "timelines")
            )
        )
        for name, worker in up.workers.items():
            *_, check = stack.services()[name]["healthcheck"]["test"]
            subprocess.run(
                [sys.executable, "-c", check.replace("9100", str(worker.port))], check=True
            )
            assert not [line for line in worker.lines() if "Redis may" in line["event"]]


@pytest.mark.redis
@pytest.mark.kafka
def test_a_short_chaos_run_loses_nothing(tmp_path):
    stories = chaos.invented_stories(seed=1, size=40)
    tally = chaos.run(tmp_path, stories, kills=8, restarts=1, seed=1)
    assert tally["revisions"] > len(stories)
