"""The results of an evaluation, as JSON values and as a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from storysofar.evaluation.scores import average
from storysofar.evaluation.significance import p_values
from storysofar.evaluation.trial_runner import Trial
from storysofar.formats.display_text import counted, printable

LABELS = {
    "date_f1": "Date-F1",
    "date_coverage": "Date coverage",
    "uniformity": "Uniformity",
    "concat_r1": "concat ROUGE-1",
    "concat_r2": "concat ROUGE-2",
    "concat_rs": "concat ROUGE-S*",
    "agree_r1": "agreement ROUGE-1",
    "agree_r2": "agreement ROUGE-2",
    "align_r1": "align ROUGE-1",
    "align_r2": "align ROUGE-2",
}
# Enough to show the smallest p-value, 1 in 10,001.
DECIMALS = 4

EvaluationResults = dict[str, Any]


def evaluation_results(
    trials: Sequence[Trial], against: Sequence[Trial], *, each: bool
) -> EvaluationResults:
    """One method's figures; and given a second method's trials, its figures and the p-values."""
    results = _method_results(trials, each)
    if against:
        results["against"] = _method_results(against, each)
        results["p_values"] = _rounded(
            p_values([trial.scores for trial in trials], [trial.scores for trial in against])
        )
    return results


def as_text(results: EvaluationResults) -> str:
    methods = [results, results["against"]] if "against" in results else [results]
    tables = [_by_reference(method) for method in methods if "each" in method]
    columns = [(method["method"], method) for method in methods]
    if "p_values" in results:
        columns.append(("p", results["p_values"]))
    heading = [counted(results["timelines"], "timeline"), *(title for title, _ in columns)]
    rows = [
        [label, *(f"{figures[name]:.{DECIMALS}f}" for _, figures in columns)]
        for name, label in LABELS.items()
    ]
    return "\n\n".join([*tables, _table([heading, *rows])])


def _method_results(trials: Sequence[Trial], each: bool) -> EvaluationResults:
    results: EvaluationResults = {"method": trials[0].method, "timelines": len(trials)}
    results |= _rounded(average([trial.scores for trial in trials]))
    if each:
        results["each"] = {
            f"{trial.topic}/{trial.reference}": _rounded(average([trial.scores]))
            for trial in trials
        }
    return results


def _rounded(figures: Mapping[str, float]) -> dict[str, float]:
    return {name: round(figures[name], DECIMALS) for name in LABELS}


def _by_reference(results: EvaluationResults) -> str:
    # The three figures that papers lead with, because all ten would not fit a terminal.
    names = ("date_f1", "align_r1", "align_r2")
    rows = [
        [printable(reference), *(f"{figures[name]:.{DECIMALS}f}" for name in names)]
        for reference, figures in results["each"].items()
    ]
    return _table([[results["method"], *(LABELS[name] for name in names)], *rows])


def _table(rows: Sequence[Sequence[str]]) -> str:
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, rest)]) for label, *cells in rows
    )
