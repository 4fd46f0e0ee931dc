import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from storysofar.formats.exports import EXPORTS
from tests.newsroom import article

NEWS = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
BEARER = {"Authorization": "Bearer secret"}
VIEWS = [
    f"/stories/ferry{route}?{view}"
    for route in ("", "/timeline")
    for view in ("dates=1", "sentences=1", "from=2024-01-01", "to=2025-01-01")
]
PUBLIC = [
    *("/stories/ferry", "/stories/ferry?day=2024-03-26", "/stories/ferry/days/2024-03-26"),
    *(f"/stories/ferry/timeline?format={name}" for name in EXPORTS),
    *VIEWS,
]
PRIVATE = [
    *("/", "/ops", "/ops?format=json", "/metrics", "/docs", "/openapi.json"),
    *("/stories/ferry/edit", "/stories/ferry/edits", "/stories/ferry/timeline?revision=1"),
]
WRITES = [
    ("POST", "/stories/ferry/articles", json.dumps({**NEWS, "id": "b"})),
    ("POST", "/stories/ferry/edits", '{"kind": "hide", "day": "2024-03-26"}'),
    ("DELETE", "/stories/ferry/edits/1", None),
]


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.fixture(autouse=True)
def ferry(stories):
    stories.ingest("ferry", [NEWS])
    stories.publish("ferry")


def write_all(client, headers):
    return [
        client.request(m, path, content=body, headers=headers).status_code
        for m, path, body in WRITES
    ]


def test_with_a_token_the_public_reads_the_current_story_and_nothing_else(server, store):
    client, before = server(anonymous=True), store.head("ferry")
    for path in PUBLIC:
        headers = client.get(path).raise_for_status().headers
        assert (headers["access-control-allow-origin"], "s-maxage" in headers["cache-control"]) == (
            "*",
            True,
        )
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": "storysofar=secret"}):
        assert {client.get(path, headers=headers).status_code for path in PRIVATE} == {401}
        assert write_all(client, headers) == [401] * 3
    assert store.head("ferry") == before

    assert [client.head(path).status_code for path in ("/healthz", PUBLIC[0], "/ops")] == [
        200,
        200,
        401,
    ]

    for path in PRIVATE + VIEWS:
        headers = client.get(path, headers=BEARER).raise_for_status().headers
        assert "public" not in headers.get("cache-control", "")
    assert write_all(client, BEARER) == [200, 201, 200]


def test_every_route_is_either_known_to_be_public_or_needs_the_token(server):
    paths = server(anonymous=True).get("/openapi.json", headers=BEARER).json()["paths"]
    unguarded = {
        path for path in paths for route in paths[path].values() if "security" not in route
    }
    assert unguarded == {
        *("/healthz", "/front", "/oembed", "/stories/{story}/major"),
        *(f"/stories/{{story}}{end}" for end in ("", "/timeline", "/days/{day}", "/events")),
    }


def test_a_browser_signs_in_once_and_is_sent_back_to_this_site(server):
    client = server(anonymous=True)
    assert 'type="password"' in client.get("/ops", headers={"Accept": "text/html"}).text
    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 401
    answer = client.post("/sign-in", data={"token": "secret", "target": "//elsewhere.example"})
    assert answer.next_request.url.host == "127.0.0.1"
    assert "secret" not in answer.headers["set-cookie"]
    assert client.get("/ops").status_code == 200
    assert write_all(client, {"Origin": "https://elsewhere.example"}) == [403] * 3


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_page_on_another_site_cannot_write_with_a_browsers_credentials(server, headers):
    assert write_all(server(), headers) == [403] * 3


def test_text_sources_urls_and_story_names_stay_inert_on_every_page(server, stories):
    name, attack = (
        "\"><img src=x onerror=go()>'?#%",
        '"><script>go()</script><img src=x onerror=go()>',
    )
    text = f"A ferry {attack} sank off Port Ellery."
    stories.ingest(
        name, [article(attack, "2024-03-26", text, source=attack, url="javascript:go()")]
    )
    stories.edit(name, "write", day="2024-03-25", text=attack, article_id=attack, by=attack)
    stories.edit(name, "post", text=attack, at="2024-03-26T12:00", pin=True)
    stories.configure(name, title=attack, standfirst=f"</script>{attack}", featured=True)
    stories.configure_site(name=attack)
    client = server()
    client.post("/stories/ferry/articles", json={"published": attack, "text": "x"})
    story = "/" + LexborHTMLParser(client.get("/").text).css_first("h2 a").attributes["href"]
    queries = "day=2024-03-26", *(f"{name}={attack}" for name in ("from", "dates", "day", "theme"))
    own = (f"{story}{end}" for end in ("", "/edit", "/settings", "?compact=1"))
    for path in ("/", "/ops", "/front", *own, *(f"{story}?{query}" for query in queries)):
        response = client.get(path, headers={"Accept": "text/html"})
        page = LexborHTMLParser(response.text)
        assert "go()" in page.body.text()
        assert not page.css("img, script:not([src], [type$=json]), [onerror], [href^=javascript]")
        assert "default-src 'self'" in response.headers["content-security-policy"]
