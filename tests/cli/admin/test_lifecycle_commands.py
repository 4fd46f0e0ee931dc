import json

from storysofar import sample
from tests.newsroom import sample_records


def test_a_story_is_exported_imported_erased_from_and_closed(cli, tmp_path, store_url):
    cli("ingest", sample.ARTICLES, "--story", "flood")
    shown, there = cli("show", "flood", "--format", "json").stdout, ("--store", store_url)
    piped = cli("stories", "export", "flood").stdout
    assert cli("stories", "import", "-", *there, stdin=piped).stdout.startswith("flood: revision 1")
    assert cli("show", "flood", "--format", "json", *there).stdout == shown

    (tmp_path / "newest.gz").symlink_to("flood.gz")
    assert cli("stories", "export", "flood", "--out", "newest.gz").returncode == 0
    assert (tmp_path / "newest.gz").is_symlink()
    assert cli("stories", "export", "typo", "--out", "flood.gz").returncode == 1
    assert [path.name for path in tmp_path.glob("*flood*")] == ["flood.gz"]
    refused = cli("stories", "import", "flood.gz", *there)
    assert refused.returncode == 1 and "already" in refused.stderr
    assert cli("stories", "import", "flood.gz", "--merge", *there).returncode == 0

    erase = ("stories", "erase", "flood", "--article", sample_records()[0]["id"], *there)
    assert cli(*erase, stdin="n\n").returncode == 1
    assert cli("show", "flood", "--format", "json", *there).stdout == shown
    erased = cli(*erase, "--yes")
    assert erased.stdout == "flood: 1 article and 0 edits erased\n" and "Kafka" in erased.stderr
    assert cli("stories", "close", "flood", *there).stdout.endswith("; closed\n")
    assert json.loads(cli("stories", "list", "--json", *there).stdout)[0]["closed"]
