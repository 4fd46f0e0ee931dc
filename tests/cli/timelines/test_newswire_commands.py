import json

from storysofar import archive, connect, search
from tests.newsroom import article, story, write_lines


def test_archive_search_follow_and_route_from_files(cli, tmp_path):
    write_lines(tmp_path / "past.jsonl", story(seed=1, size=150))  # Enough to use every core.
    assert (
        json.loads(cli("archive", "past.jsonl", "--archive", "a.db", "--json").stdout)["accepted"]
        > 100
    )
    expected = search("freighter", tmp_path / "a.db").timeline.to_dict()["entries"]

    capped = cli("search", "freighter", "--archive", "a.db", "--limit", 5)
    assert "the best 5 were used" in capped.stderr
    followed = cli(
        "search", "freighter", "--archive", "a.db", "--follow", "ship", "--format", "json"
    )
    assert json.loads(followed.stdout)["entries"] == expected

    news = [
        article("new", "2024-06-01", "The freighter was scrapped."),
        article("x", "2024-06-01", "Wheat prices rose."),
    ]
    routed = json.loads(cli("route", write_lines(tmp_path / "new.jsonl", news), "--json").stdout)
    assert (routed["unmatched"], routed["stories"]["ship"]["accepted"]) == (1, 1)
    assert "query=wheat" in cli("stories", "configure", "ship", "--query", "wheat").stdout
    assert json.loads(cli("show", "ship", "--format", "json").stdout)["articles"] == 1

    malformed = cli("search", 'oil" OR 1=1; --', "--archive", "a.db")
    assert (malformed.returncode, "quotation mark is never closed" in malformed.stderr) == (2, True)


def test_search_points_out_a_small_or_and_follows_in_its_own_window(cli, tmp_path):
    path = tmp_path / "a.db"
    archive([article("a", "2024-03-26", "A ferry sank off Port Ellery.")], path)
    missed = cli("search", "ferry or wreck", "--archive", path)
    assert "did you mean: ferry OR wreck" in missed.stderr
    assert "published from Tue 26 Mar 2024 to Tue 26 Mar 2024" in missed.stderr

    with connect(tmp_path / "storysofar.db") as stories:
        stories.follow("ship", "wreck", start="2024-04-01")
    followed = cli("search", "ferry", "--archive", path, "--follow", "ship")
    assert "A ferry sank" in followed.stdout and "old query have left it" in followed.stderr
