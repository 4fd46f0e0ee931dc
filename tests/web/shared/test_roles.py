"""Named tokens: what each role may do, and what follows a revocation."""

import json
import re

import httpx
import pytest

from storysofar import StorysofarError
from tests.newsroom import article
from tests.servers import Worker, free_port, wait_for

NEWS = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
NEEDS = {
    "POST /stories/{story}/articles": "send",
    "POST /articles": "send",
    "POST /check": "send",
    **dict.fromkeys(("POST /stories", "POST /stories/{story}/follow"), "admin"),
    **dict.fromkeys(("PATCH /stories/{story}", "DELETE /stories/{story}"), "admin"),
    **dict.fromkeys(("GET /stories/{story}/export", "POST /stories/import"), "admin"),
    **dict.fromkeys(("POST /stories/{story}/erase", "POST /stories/{story}/close"), "admin"),
    **dict.fromkeys(("POST /stories/{story}/feeds", "DELETE /stories/{story}/feeds"), "admin"),
    "POST /stories/{story}/reopen": "admin",
    "POST /stories/{story}/drop-texts": "admin",
    **dict.fromkeys(("POST /sample", "GET /site", "PATCH /site"), "admin"),
    **dict.fromkeys(("GET /alerts", "POST /alerts", "GET /subscribers"), "admin"),
    **dict.fromkeys(("POST /alerts/{id}/test", "DELETE /alerts/{id}"), "admin"),
    **dict.fromkeys(("GET /feeds", "POST /feeds", "POST /feeds/opml", "DELETE /feeds"), "admin"),
    **dict.fromkeys(("GET /tokens", "POST /tokens", "DELETE /tokens/{name}"), "admin"),
}


@pytest.fixture(autouse=True)
def ferry(stories):
    stories.ingest("ferry", [NEWS])
    stories.publish("ferry")


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.parametrize("role", ["send", "edit", "admin"])
def test_a_role_is_let_through_on_its_own_routes_and_refused_on_the_rest(server, stories, role):
    client, token = server(anonymous=True), stories.add_token("night desk", role)
    paths = client.get("/openapi.json", headers=bearing("secret")).json()["paths"]
    routes = [
        (m.upper(), path) for path in paths for m in paths[path] if "security" in paths[path][m]
    ]
    assert len(routes) > 15
    for method, path in routes:
        answer = client.request(method, re.sub(r"\{\w+\}", "1", path), headers=bearing(token))
        needed = NEEDS.get(f"{method} {path}", "edit")
        assert paths[path][method.lower()]["security"] == [{"HTTPBearer": [needed]}]
        allowed = role in ("admin", needed)
        assert (answer.status_code not in (401, 403)) == allowed, (method, path)
    private = (f"/stories/ferry/timeline?{query}" for query in ("proposed=1", "revision=1"))
    statuses = {client.get(path, headers=bearing(token)).status_code for path in private}
    assert statuses == {403 if role == "send" else 200}


def test_the_log_takes_the_name_from_the_token(server, stories):
    client, token = server(anonymous=True), stories.add_token("night desk", "edit")
    for kind, used in (("pin", token), ("hide", "secret")):
        edit = {"kind": kind, "day": "2024-03-26", "by": "someone else"}
        made = client.post("/stories/ferry/edits", json=edit, headers=bearing(used)).json()
    client.delete(f"/stories/ferry/edits/{made['id']}?by=x", headers=bearing(token))
    logged = [each.by for each in stories.edits("ferry").log]
    assert logged == ["night desk", "someone else", "night desk"]


def test_a_token_is_revoked_alone_and_revoking_the_last_opens_nothing(server, store, stories):
    client = server()
    made = client.post("/tokens", json={"name": "day/desk", "role": "admin"}).json()["token"]
    other = stories.add_token("night desk", "edit")
    del client.headers["Authorization"]
    assert made not in repr(store.tokens.all()) + client.get("/tokens", headers=bearing(made)).text

    client.post("/sign-in", data={"token": other})
    assert client.delete("/tokens/day/desk", headers=bearing(made)).json()["revoked"]
    assert [client.get("/ops", headers=h).status_code for h in (bearing(made), {})] == [401, 200]
    stories.revoke_token("night desk")
    assert [each.get("/ops").status_code for each in (client, server(anonymous=True))] == [401, 401]


def test_bad_names_and_roles_are_explained(stories):
    stories.add_token("wire", "send")
    for name, role, cause in (
        ("wire", "edit", "revoke it"),
        ("", "edit", "name"),
        ("x", "y", "role"),
    ):
        with pytest.raises(StorysofarError, match=cause):
            stories.add_token(name, role)
    with pytest.raises(StorysofarError, match="no token named"):
        stories.revoke_token("desk")


def test_the_command_lines_tokens_guard_a_running_server(cli, store_url, tmp_path):
    def run(*arguments):
        return cli("tokens", *arguments, "--store", store_url).stdout

    token, port = run("add", "wire", "--role", "send").strip(), free_port()
    with Worker(["serve", "--port", port, "--store", store_url], tmp_path / "log", port=port):
        address = f"http://127.0.0.1:{port}/stories/ferry/articles"
        wait_for(lambda: httpx.post(address, json=NEWS, headers=bearing(token)).is_success)
        run("revoke", "wire")
        assert httpx.post(address, json=NEWS, headers=bearing(token)).status_code == 401
    assert [(t["name"], t["revoked"]) for t in json.loads(run("list", "--json"))] == [
        ("wire", True)
    ]
