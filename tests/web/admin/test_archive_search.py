import pytest

import storysofar
from tests.newsroom import article, sample_records


@pytest.fixture
def archive(tmp_path):
    storysofar.archive(sample_records(), path := tmp_path / "news.archive")
    return str(path)


def test_searching_following_and_routing_need_the_token(server, archive):
    client = server(anonymous=True, archive=archive)
    answers = [
        client.get("/search?q=hinge"),
        client.post("/articles"),
        client.post("/stories/x/follow"),
    ]
    assert [answer.status_code for answer in answers] == [401] * 3


def test_a_search_is_followed_and_then_fed_by_the_wire(server, archive):
    client = server(archive=archive)
    found = client.get("/search?q=hinge").json()
    assert (found["matched"], found["capped"]) == (found["articles"], False)
    assert client.get("/search?q=hinge&limit=1&format=csv").headers["x-capped"] == "true"
    assert (
        client.post("/stories/pin/follow", json={"query": "hinge"}).json()["entries"]
        == found["entries"]
    )
    news = article("new", "2024-08-01", "A second hinge cracked overnight.")
    assert client.post("/articles", json=news).json()["stories"]["pin"]["accepted"] == 1


def test_a_malformed_query_is_explained_and_stays_text(server, archive):
    client, query = server(archive=archive), {"q": '"><img src=x>'}
    assert "never closed" in client.get("/search", params=query).json()["detail"]
    page = client.get("/search", params=query, headers={"Accept": "text/html"})
    assert (page.status_code, "never closed" in page.text, "<img" in page.text) == (
        400,
        True,
        False,
    )
