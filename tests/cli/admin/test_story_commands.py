import json

from storysofar import build, sample
from tests.newsroom import content, sample_records
from tests.servers import free_port


def test_stories_are_listed_configured_and_deleted(cli, stories, store_url, tmp_path):
    stories.ingest("flood", sample_records(), dates=4)
    (tmp_path / "site.toml").write_text(f"store = {store_url!r}\n")

    cli("stories", "configure", "flood", "--keywords", "inquiry", "--config", "site.toml")
    expected = build(sample_records(), dates=4, keywords="inquiry")
    assert content(stories.show("flood")) == content(expected)
    [listed] = json.loads(cli("stories", "--json", STORYSOFAR_STORE=store_url).stdout)
    assert (listed["story"], listed["settings"]["keywords"]) == ("flood", ["inquiry"])

    assert cli("stories", "delete", "flood", "--store", store_url, stdin="n\n").returncode == 1
    assert cli("stories", "--store", store_url, "delete", "flood", "--yes").returncode == 0
    assert cli("stories", "list", "--store", store_url).stdout == "There are no stories yet.\n"


def test_a_store_or_broker_out_of_reach_is_one_line(cli):
    nowhere = f"127.0.0.1:{free_port()}"
    for arguments in (
        ["show", "flood", "--store", f"redis://:hunter2@{nowhere}"],
        ["send", sample.ARTICLES, "--story", "flood", "--kafka", nowhere],
    ):
        result = cli(*arguments)
        [line] = result.stderr.splitlines()
        assert (result.returncode, "is unavailable" in line, "hunter2" in line) == (1, True, False)
