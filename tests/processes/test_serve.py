"""`serve` as its users start it: with no settings, and behind the manual's nginx."""

import json
import re
import stat
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.newsroom import article
from tests.servers import Process, Worker, free_port, wait_for
from tests.servers.feeds import answer
from tests.servers.process import certificate, program

NEWS = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
BEARER = {"Authorization": "Bearer secret"}
MANUAL = Path(__file__).parents[2] / "docs" / "integrators" / "http.md"


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as running:

        def start(**settings):
            port, log = free_port(), tmp_path / f"{free_port()}.log"
            variables = {f"STORYSOFAR_{name.upper()}": value for name, value in settings.items()}
            variables["XDG_STATE_HOME"] = str(tmp_path)
            worker = Worker(["serve", "--port", port, "--every", 0.1], log, port=port)
            worker.variables |= variables
            running.enter_context(worker)
            client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60)
            running.enter_context(client).get("/healthz")
            return worker, client

        yield start


def test_with_no_token_it_makes_one_keeps_it_and_prints_a_link(serve, cli, tmp_path):
    worker, client = serve()
    assert client.post("/stories/ferry/articles", json=NEWS).status_code == 401
    [printed] = worker.events("open this link to sign in")
    assert client.get(printed["link"], follow_redirects=True).url.path == "/"
    assert client.post("/stories/ferry/articles", json=NEWS).is_success

    file = tmp_path / "storysofar" / "token"
    token = cli("tokens", "show", XDG_STATE_HOME=str(tmp_path)).stdout.strip()
    assert (file.read_text().strip(), stat.S_IMODE(file.stat().st_mode)) == (token, 0o600)
    assert token not in worker.log.read_text()

    worker.stop()
    _, later = serve()
    assert later.get("/stories", headers={"Authorization": f"Bearer {token}"}).is_success
    assert later.get(
        "/stories", headers={"Cookie": f"storysofar={client.cookies['storysofar']}"}
    ).is_success
    assert later.get(httpx.URL(printed["link"]).raw_path.decode()).status_code == 401


def test_the_log_gets_no_link_once_an_administrator_has_a_token(serve, cli):
    cli("tokens", "add", "on call", "--role", "admin")
    worker, client = serve()
    assert client.get("/ops").status_code == 401
    assert "sign-in" not in worker.log.read_text()


def test_a_token_file_that_others_can_read_is_refused(cli, tmp_path):
    cli("tokens", "show", XDG_STATE_HOME=str(tmp_path))
    (tmp_path / "storysofar" / "token").chmod(0o644)
    result = cli("serve", "--port", free_port(), XDG_STATE_HOME=str(tmp_path))
    assert (result.returncode, "open to other users" in result.stderr) == (1, True)


def test_signing_out_ends_the_session_on_every_server(serve):
    (_, first), (_, second) = serve(token="secret"), serve(token="secret")
    first.post("/sign-in", data={"token": "secret"})
    stolen = {"Cookie": f"storysofar={first.cookies['storysofar']}"}
    assert second.get("/ops", headers=stolen).status_code == 200
    first.post("/sign-out")
    assert [each.get("/ops", headers=stolen).status_code for each in (first, second)] == [401] * 2


def test_only_public_answers_allow_other_origins(serve):
    _, client = serve(token="secret")
    client.post("/stories/ferry/articles", json=NEWS, headers=BEARER)
    wait_for(lambda: client.get("/stories/ferry/timeline").json()["revision"])

    def is_shared(path, headers):
        with client.stream("GET", f"/stories/ferry{path}", headers=headers) as response:
            return "access-control-allow-origin" in response.headers

    assert all(is_shared(path, {}) for path in ("", "/timeline", "/days/2024-03-26", "/events"))
    private = "/timeline?revision=1", "/timeline?revision=9", "/timeline?proposed=1", "/events", ""
    assert [path for path in private if is_shared(path, BEARER)] == []


def test_a_feed_added_over_http_may_be_private_only_where_a_setting_allows(serve, publisher):
    url = publisher.offer("/feed", answer([NEWS]))
    _, client = serve(token="secret")
    for address in (url, url.replace("127.0.0.1", "localhost"), url.replace("127.0.0.1", "127.1")):
        refused = client.post("/stories/ferry/feeds", json={"url": address}, headers=BEARER)
        assert "private_networks" in refused.text
    assert not publisher.requests

    _, client = serve(token="secret", private_networks="127.0.0.0/8")
    assert client.post("/stories/ferry/feeds", json={"url": url}, headers=BEARER).is_success


def test_metrics_are_served_on_an_ipv6_host(tmp_path):
    port = free_port()
    arguments, host = ["schedule", "--metrics-port", port], {"STORYSOFAR_HOST": "::1"}
    with Worker(arguments, tmp_path / "log", variables=host) as worker:
        wait_for(lambda: worker.child.poll() is not None or worker.has_started())
        with httpx.Client(trust_env=False, transport=httpx.HTTPTransport(retries=5)) as client:
            assert "storysofar_healthy" in client.get(f"http://[::1]:{port}/metrics").text


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_manuals_nginx_passes_sign_in_large_bodies_and_events(serve, tmp_path, scheme):
    nginx = program("nginx", "try `apt install nginx-light`")
    (worker, _), port, (cert, key) = serve(token="secret"), free_port(), certificate(tmp_path)
    snippet = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    folders = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (config := tmp_path / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{each}_temp_path {each};" for each in folders)}
            server {{
                listen 127.0.0.1:{port} {"ssl" * (scheme == "https")};
                ssl_certificate {cert}; ssl_certificate_key {key};
                {snippet.replace(":8000", f":{worker.port}")}
            }}
        }}""")
    command, origin = (
        [nginx, "-p", tmp_path, "-c", config, "-e", "stderr"],
        f"{scheme}://127.0.0.1:{port}",
    )
    # Over plain HTTP a browser sends no Sec-Fetch-Site, so Origin must agree with Host.
    options = {"headers": {"Origin": origin}, "verify": False, "timeout": 60}
    with (
        Process(command, tmp_path / "nginx.log", port=port),
        httpx.Client(base_url=f"{origin}/live", **options) as browser,
    ):
        signed_in = browser.post("/sign-in", data={"token": "secret"})
        assert signed_in.status_code == 303
        assert ("Secure" in signed_in.headers["set-cookie"]) == (scheme == "https")
        body = json.dumps(NEWS) + " " * 2**21
        assert browser.post("/stories/ferry/articles", content=body).json()["accepted"] == 1
        with browser.stream("GET", "/stories/ferry/events") as events:
            assert any(NEWS["text"] in line for line in events.iter_lines())
