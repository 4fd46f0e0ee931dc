import json

import pytest

from storysofar.evaluation.datasets import read_topics
from storysofar.evaluation.reference_readers import read_tilse
from storysofar.evaluation.rouge import RougeStemmer
from storysofar.evaluation.scores import average, score


def test_the_figures_are_those_of_the_timelines_written(cli, dataset, tmp_path):
    result = cli("evaluate", dataset, "--method", "sdf", "--out", "out", "--json", "--each")
    printed = json.loads(result.stdout)
    written = read_tilse(tmp_path / "out" / "ferry" / "gazette.example.txt")
    reference = read_topics(dataset)[0].references["gazette.example"]
    expected = pytest.approx(average([score(written, reference, RougeStemmer())]), abs=1e-4)

    assert printed.pop("each") == {"ferry/gazette.example": expected}
    assert (printed.pop("method"), printed.pop("timelines")) == ("sdf", 1)
    assert printed == expected
    assert printed["date_f1"] == 1
    assert result.stderr.startswith("skipped 1 record, starting with ")


def test_two_methods_stand_side_by_side_with_p_values(cli, news_tls_dataset):
    result = cli("evaluate", news_tls_dataset, "--method", "SDF", "--against", "Wilson", "--each")
    *each, summary = result.stdout.split("\n\n")
    assert [table.split()[0] for table in each] == ["sdf", "wilson"]
    heading, *rows = map(str.split, summary.splitlines())
    assert heading == ["1", "timeline", "sdf", "wilson", "p"]
    assert [row[-1] for row in rows] == ["1.0000"] * 10  # One reference can show nothing.


def test_a_stop_list_changes_the_scores(cli, dataset, tmp_path):
    def rouge(*options):
        result = cli("evaluate", dataset, "--method", "sdf", "--json", *options)
        return json.loads(result.stdout)["concat_r1"]

    (tmp_path / "stop.txt").write_text("cargo\nferry\nharbour\nwall\n")
    assert rouge("--stop-words", "stop.txt") != rouge()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nowhere"], 1, "nowhere: no such folder"),
        (["."], 1, "not a dataset"),
        (["dataset", "--stop-words", "missing.txt"], 1, "cannot read the word list"),
        (["dataset", "--against", "psychic"], 2, "psychic"),
        (["dataset", "--against", "default"], 2, "name another"),
    ],
)
def test_a_mistake_costs_one_line(cli, dataset, arguments, status, message):
    result = cli("evaluate", *arguments)
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (status, "")
    assert message in line


def test_edges_by_relevance_use_each_topics_keywords(cli, dataset):
    result = cli("evaluate", dataset, "--method", "sdf, edges=w4", "--json")
    assert json.loads(result.stdout)["method"] == "sdf,edges=w4"
