import gzip
import json
import subprocess
import sys
from contextlib import closing

import pytest

from storysofar import connect, sample
from storysofar.formats.input_limits import MAX_LINE
from storysofar.state import open_store
from tests.newsroom import article, sample_records, story, write_lines
from tests.servers import wait_for

SECTIONS = ("entries", "latest", "upcoming")


def sections(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(result.stdout)[name] for name in SECTIONS]


def test_ingest_then_show_gives_what_build_gives_and_settings_are_kept(cli, tmp_path):
    records = sample_records()
    first = write_lines(tmp_path / "first.jsonl", records[:20])
    second = write_lines(tmp_path / "second.jsonl", records[20:])
    cli("ingest", first, "--story", "flood", "--dates", 5, "--keywords", "barrier")
    counts = json.loads(cli("ingest", second, "--story", "flood", "--json").stdout)
    assert counts["accepted"] + counts["updated"] + counts["retracted"] == len(records[20:])
    built = cli("build", first, second, "--dates", 5, "--keywords", "barrier", "--format", "json")
    assert sections(cli("show", "flood", "--format", "json")) == sections(built)
    assert len(sections(built)[0]) == 5


def test_output_does_not_depend_on_the_hash_seed_or_time_zone(cli, tmp_path):
    path = write_lines(tmp_path / "news.jsonl", story(seed=2, size=40) + sample_records()[:20])
    outputs = {
        cli("build", path, "--format", "json", PYTHONHASHSEED=seed, TZ=zone).stdout
        for seed, zone in [("2", "Pacific/Kiritimati"), ("3", "America/Adak")]
    }
    assert outputs == {cli("build", path, "--format", "json").stdout}
    assert len(json.loads(outputs.pop())["entries"]) > 10


def test_ingest_killed_and_run_again_ends_in_the_same_timeline(cli, tmp_path):
    path = write_lines(tmp_path / "news.jsonl", story(seed=4, size=300, days=60))
    command = ["ingest", path, "--story", "bridge", "--batch-size", "3", "--method", "sdf"]
    # It also reads a pipe that stays open, so it cannot finish before it is killed.
    endless = [sys.executable, "-m", "storysofar", *command, "-"]
    with closing(open_store(str(tmp_path / "storysofar.db"))) as store:
        for stamp in (40, 200, 500):
            with subprocess.Popen(endless, cwd=tmp_path, stdin=subprocess.PIPE) as run:
                wait_for(lambda stamp=stamp: store.head("bridge").counter >= stamp)
                run.kill()
            assert run.wait() != 0
    cli(*command)
    expected = sections(cli("build", path, "--method", "sdf", "--format", "json"))
    assert sections(cli("show", "bridge", "--format", "json")) == expected


def test_bad_lines_are_reported_with_file_line_and_cause_and_the_rest_is_kept(cli, tmp_path):
    good = article("a", "2024-03-26", "A ferry sank off Port Ellery.")
    lines = [
        '{"id": "broken',
        json.dumps({"text": "No date here."}),
        json.dumps({**good, "text": ""}),
        json.dumps({**good, "text": "x" * 1_000_001}),
        "x" * (2 * MAX_LINE + 5),
        "",
        json.dumps(good),
    ]
    (tmp_path / "news.jsonl").write_text("\n".join(lines))
    result = cli("ingest", "news.jsonl", "--story", "ferry", "--json")
    causes = ["not valid JSON", "no publication date", "is empty", "the limit is", "over the limit"]
    for number, (line, cause) in enumerate(zip(result.stderr.splitlines(), causes, strict=True), 1):
        assert line.startswith(f"skipped news.jsonl:{number}: ")
        assert cause in line
    counts = json.loads(result.stdout)
    assert (result.returncode, counts["accepted"], counts["rejected"]) == (0, 1, 5)
    assert cli("build", "news.jsonl", "--strict").returncode == 1


def test_folders_gzip_standard_input_and_windows_files_read_alike(cli, tmp_path):
    plain = sample.ARTICLES.read_text(encoding="utf-8")
    (tmp_path / "wire").mkdir()
    windows = plain.replace("\n", "\r\n").encode("utf-8-sig")
    (tmp_path / "wire" / "news.jsonl.gz").write_bytes(gzip.compress(windows))
    piped = cli("build", "-", "--format", "tilse", stdin=plain).stdout
    assert "---\n2024-03-14\n" in piped
    assert cli("build", "wire", "--format", "tilse").stdout == piped


def test_a_truncated_gzip_file_keeps_what_came_before_the_cut(cli, tmp_path):
    (tmp_path / "news.jsonl.gz").write_bytes(gzip.compress(sample.ARTICLES.read_bytes())[:-500])
    result = cli("build", "news.jsonl.gz")
    assert "cannot be read to the end" in result.stderr
    assert "12 Mar 2024" in result.stdout


@pytest.mark.cold
def test_tag_gives_offsets_into_the_text(cli):
    record = article("a", "2025-01-01", "The  ferry sank on Sunday.")
    assert json.loads(cli("tag", "-", stdin=json.dumps(record)).stdout) == {
        "id": "a",
        "dates": [{"start": 19, "end": 25, "text": "Sunday", "value": "2024-12-29", "sure": True}],
    }


def test_article_text_is_neither_markup_nor_escape_codes_in_the_terminal(cli):
    text = "The [bold]ferry[/x] sank\x1b[2J off Port Ellery."
    record = article("a", "2024-03-26", text, source="Gazette\x1b]0;x\x07")
    output = cli("build", "-", stdin=json.dumps(record)).stdout
    assert "[bold]ferry[/x]" in output
    assert not {"\x1b", "\x07"} & set(output)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["build", "missing.jsonl"], 1, "missing.jsonl: no such file"),
        (["ingest", "-", "--story", "s"], 1, "no usable record"),
        (["show", "s"], 1, "there is no store at storysofar.db"),
        (["ingest", sample.ARTICLES, "--story", "s", "--store", "no/such.db"], 1, "no/such.db"),
        (["build", "-", "--sentences", "11"], 2, "from 1 to 10"),
        (["build", "-", "--format", "pdf"], 2, "choose from text"),
        (["show", "s", "--keywords", "ferry"], 2, "No such option"),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing_behind(
    cli, tmp_path, arguments, status, message
):
    result = cli(*arguments, stdin="")
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_tag_offsets_count_entities_as_they_were_given(cli):
    text = "Marsh &amp; Sons &lt;MS> lost a ferry on Sunday."
    output = cli("tag", "-", stdin=json.dumps(article("a", "2025-01-01", text))).stdout
    assert json.loads(output)["dates"][0]["start"] == text.index("Sunday")


def test_reading_options_and_a_time_zone_reach_the_story(cli, tmp_path):
    table = "When;Copy\n03/04/2024 02:00 UTC;A ferry sank near the harbour café.\n"
    (tmp_path / "news.csv").write_text(table, encoding="cp1252")
    reading = ["--map", "published=When", "--map", "text=Copy", "--encoding", "cp1252"]
    options = ["--day-first", "--timezone", "America/New_York", "--format", "tilse"]
    for command in (["build"], ["ingest", "--story", "ferry"]):
        output = cli(*command, "news.csv", *reading, *options).stdout
        assert output.startswith("2024-04-02\nA ferry sank near the harbour café.")


def test_the_command_line_starts_without_the_slow_libraries():
    code = "import sys, storysofar.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    slow = {"feedparser", "selectolax", "dateutil", "numpy", "storysofar.engine.english.dates"}
    assert not slow.intersection(loaded)


def test_a_days_log_is_the_same_built_or_stored_and_takes_posts(cli):
    day = "--day", "2024-03-12", "--format", "json"
    built = json.loads(cli("build", sample.ARTICLES, *day).stdout)
    cli("ingest", sample.ARTICLES, "--story", "flood")
    assert json.loads(cli("show", "flood", *day).stdout) == built
    assert (built["date"], built["developments"][-1]["superseded"]) == ("2024-03-12", True)

    posted = cli("edit", "post", "flood", "The school is open.", "--at", "2024-03-12 23:15")
    assert "post 2024-03-12T23:15:00+02:00 The school is open." in posted.stdout
    shown = cli("show", "flood", "--day", "2024-03-12").stdout
    assert shown.index("23:15") < shown.index("19:40") < shown.index("(superseded)")
    for wrong in (("--day", "soon"), (*day[:2], "--dates", 3), (*day[:3], "tilse")):
        assert cli("show", "flood", *wrong).returncode == 2


def test_check_shows_what_was_understood_and_stores_nothing(cli, tmp_path):
    copy = "A ferry sank off Port Ellery with forty people aboard, and all were saved."
    rows = f'Date;Headline;Copy\n26/03/2024;Ferry \x1b[31msinks;"{copy}"\n' + ";No date;\n" * 3
    (tmp_path / "news.csv").write_text(rows)
    result = cli("check", "news.csv")
    assert result.returncode == 0 and "\x1b" not in result.stdout
    for said in (
        "a table, split at ';'",
        "1 article, 0 retractions, 3 skipped",
        "title      from Headline (1)",
        "ignored    Copy",
        "published  2024-03-26",
        "if 'Copy' is the text, call it 'text', or pass --map text=Copy",
        "news.csv:3 and 2 more: no publication date",
    ):
        assert said in result.stdout
    mapped = cli("check", "news.csv", "--map", "text=Copy", "--json", "--strict")
    assert (mapped.returncode, json.loads(mapped.stdout)["first"][0]["text"]) == (1, copy)
    assert cli("check", "-", stdin="{}").returncode == 1
    assert [path.name for path in tmp_path.iterdir()] == ["news.csv"]
    assert "--map text=Copy" in cli("build", "news.csv").stderr


def test_only_the_first_rejections_of_a_file_are_spelt_out(cli, tmp_path):
    write_lines(tmp_path / "a.jsonl", [{}] * 500 + sample_records()[:1])
    write_lines(tmp_path / "b.jsonl", [{"text": "Undated."}])
    result = cli("ingest", "a.jsonl", "b.jsonl", "--story", "flood", "--json")
    *listed, more, last, other = result.stderr.splitlines()
    assert (json.loads(result.stdout)["rejected"], len(listed)) == (501, 99)
    assert "400 more" in more and "a.jsonl:500" in last and "b.jsonl:1" in other


@pytest.mark.parametrize(
    "command", [("ingest", sample.ARTICLES, "--story"), ("stories", "configure")]
)
def test_a_method_that_cannot_run_is_not_saved(cli, tmp_path, command):
    cli("ingest", sample.FIRST_DAY, "--story", "flood")
    before = cli("stories", "list", "--json").stdout
    method = ("--method", "default,summariser=embeddingrank")
    assert cli(*command, "flood", *method, STORYSOFAR_EMBEDDINGS=str(tmp_path)).returncode == 1
    assert cli("stories", "list", "--json").stdout == before


def test_show_loads_nothing_that_reads_or_ranks_articles(tmp_path):
    with connect(store := tmp_path / "news.db") as stories:
        stories.ingest("ferry", [article("a", "2024-03-26", "A ferry sank off Port Ellery.")])
        stories.publish("ferry")
    command = ["-X", "importtime", "-m", "storysofar", "show", "ferry", "--store", store]
    run = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    loaded = {line.rpartition(" ")[2] for line in run.stderr.splitlines()}
    assert "storysofar.state.codec" in loaded
    assert not loaded & {
        "numpy",
        "storysofar.formats.records.validation",
        "storysofar.engine.english.dates",
    }
