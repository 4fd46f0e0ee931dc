import json

from storysofar import sample
from tests.servers.feeds import answer
from tests.wire import STRIKE, THEFT, WIRE, offer_feeds, opml


def test_discover_lists_the_stories_and_writes_their_timelines(cli, tmp_path):
    found = json.loads(cli("discover", sample.WIRE, "--format", "json").stdout)["stories"]
    assert [each["articles"] for each in found] == [STRIKE, THEFT]
    listed = cli("discover", sample.WIRE, "--top", 1, "--timelines", "out").stdout
    assert listed.splitlines()[1:] == [f"  {found[0]['title']}"] and "5 articles" in listed
    [page] = (tmp_path / "out").iterdir()
    assert page.name == f"{found[0]['story']}.html" and "pay rise of 5.5" in page.read_text()


def test_from_an_opml_file_to_a_followed_story(cli, publisher, tmp_path):
    broken = publisher.offer("/broken", answer(status=500))
    (tmp_path / "feeds.opml").write_text(opml(*(urls := offer_feeds(publisher)), broken))
    imported = cli("feeds", "import", "feeds.opml")
    assert (imported.returncode, imported.stdout.count("added")) == (1, 3)
    assert f"{broken}: the server answered 500" in imported.stderr
    cli("feeds", "remove", urls[0])
    assert sorted(cli("feeds", "list").stdout.split()) == urls[1:]

    found = json.loads(cli("found", "list", "--json").stdout)
    theft, strike = (each["story"] for each in sorted(found, key=lambda each: each["size"]))
    cli("found", "dismiss", theft)
    cli("found", "follow", strike, "--name", "rail")
    cli("found", "remove", "rail", "strike-1")
    assert cli("found", "articles", "rail").stdout.count("strike-") == 4
    assert json.loads(cli("show", "rail", "--format", "json").stdout)["articles"] == 4
    assert cli("found", "list").stdout == "No story is suggested.\n"


def test_feeds_in_the_settings_go_to_queries_and_cannot_name_a_story(cli, publisher, tmp_path):
    url = publisher.offer("/all", answer([each | {"story": "planted"} for each in WIRE]))
    (tmp_path / "s.toml").write_text(f'[[feeds]]\nurl = "{url}"\nwire = true\n')
    cli("stories", "configure", "art", "--query", "title:gallery")
    assert "the wire" in cli("watch", "--config", "s.toml", "--once").stdout
    assert [each["story"] for each in json.loads(cli("stories", "--json").stdout)] == ["art"]
    assert json.loads(cli("show", "art", "--format", "json").stdout)["articles"] == 3
