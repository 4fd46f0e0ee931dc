"""`storysofar evaluate`: score a method against a dataset's reference timelines."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storysofar.cli import shared_options as o
from storysofar.cli.console import progress_bar, warn
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.incoming_records import Rejection
from storysofar.engine.domain.settings import Settings
from storysofar.formats.display_text import counted

Dataset = Annotated[Path, Argument(metavar="DATASET_DIR", help="A folder of topics, or one topic.")]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Write the method's timelines to DIR/TOPIC/NAME.txt.")
]
Against = Annotated[
    str | None, Option(metavar="M2", help="Run this method too, and test the differences.")
]
StopWords = Annotated[
    Path | None, Option(metavar="FILE", help="The words that ROUGE ignores. [default: our own]")
]
IrregularForms = Annotated[
    Path | None, Option(metavar="FILE", help="Lines such as 'sank sink', for ROUGE's stemming.")
]
WithLeaked = Annotated[
    bool, Option("--with-leaked", help="Also read TOPIC/leaked.jsonl.gz, where there is one.")
]
Each = Annotated[bool, Option("--each", help="Print each reference's figures too.")]


def evaluate(
    dataset: Dataset,
    method: o.Method = None,
    out: Out = None,
    against: Against = None,
    stop_words: StopWords = None,
    irregular_forms: IrregularForms = None,
    with_leaked: WithLeaked = False,
    each: Each = False,
    as_json: o.Json = False,
) -> None:
    """Score a method against journalists' timelines."""
    from storysofar.api.model_loading import models_on
    from storysofar.evaluation.datasets import read_topics
    from storysofar.evaluation.report import as_text, evaluation_results
    from storysofar.evaluation.rouge_word_lists import read_stems
    from storysofar.evaluation.trial_runner import Trial, run_trials, save

    method = _canonical_name("default" if method is None else method)
    against = None if against is None else _canonical_name(against)
    if against == method:
        raise InvalidSetting(f"--against names the method under test, {method!r}; name another")
    methods = [method] if against is None else [method, against]
    stems = read_stems(stop_words, irregular_forms)
    topics = read_topics(dataset, leaked=with_leaked)
    if out:
        out.mkdir(parents=True, exist_ok=True)  # So that a bad path fails before the long part.

    trials: list[Trial] = []
    skipped: list[Rejection] = []
    with models_on(None) as models, progress_bar() as bar:
        for topic in bar.track(topics, description="Evaluating topics"):
            trials += run_trials(topic, topic.articles(skipped.append), methods, models, stems)
    if skipped:
        warn(f"skipped {counted(len(skipped), 'record')}, starting with {skipped[0]}")

    ours = [trial for trial in trials if trial.method == method]
    if out:
        for trial in ours:
            save(trial, out)
    theirs = [trial for trial in trials if trial.method == against]
    results = evaluation_results(ours, theirs, each=each)
    print(json.dumps(results) if as_json else as_text(results))


def _canonical_name(method: str) -> str:
    return Settings().with_options(method=method).method
