"""The tables of docs/contributors/quality.md that need no fitting.

python -m scripts.compare DATA/timeline17 DATA/entities [--tables presets,parts,...]
"""

import argparse
import tempfile
import time
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean

import storysofar
from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.settings import Settings, ViewOptions
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.summarising.baselines import SUMMARISERS
from storysofar.evaluation.benchmark_rules import days_of, settings_for
from storysofar.evaluation.datasets import read_topics
from storysofar.evaluation.rouge_word_lists import read_stems
from storysofar.evaluation.scores import average, score
from storysofar.evaluation.trial_runner import trials_of
from storysofar.formats.input_reading import read_file
from storysofar.models import shipped

PARTS = (
    *("sdf,months=off", "sdf", "sdf,months=shared"),
    *(f"sdf,edges={edges}" for edges in ("articles", "w2", "w3", "w4")),
    *(f"sdf,ranker={ranker}" for ranker in ("degree", "pagerank", "hits", "recency")),
)
# As alternatives, this topic's keywords would match every Michael in the archive.
QUERIES = {"mj": '"michael jackson"'}
RATIOS = (0.05, 0.1, 0.2)


def add_word_lists(parser):
    parser.add_argument("--stop-words", type=Path, help="as for storysofar evaluate")
    parser.add_argument("--irregular-forms", type=Path, help="likewise")


def figures(scores):
    mean = average(scores)
    return f"{mean['date_f1']:.3f} / {mean['align_r1']:.3f} / {mean['align_r2']:.4f}"


@cache
def filed_topics(dataset, leaked):
    return [(topic, file_all(topic.articles())) for topic in read_topics(dataset, leaked=leaked)]


def stories(dataset, method, leaked=False):
    for topic, filed in filed_topics(dataset, leaked):
        settings = Settings().with_options(method=method, keywords=topic.keywords)
        yield summarise_all(filed, settings, shipped()), topic, settings


def row(method, corpora, stems):
    """The method's figures on each corpus, then its processor time on the first, less tagging."""
    cells, seconds = [], []
    for dataset, leaked in corpora:
        filed_topics(dataset, leaked)
        start = time.process_time()
        summarised = list(stories(dataset, method, leaked))
        seconds.append(time.process_time() - start)
        cells.append(figures([t.scores for each in summarised for t in trials_of(*each, stems)]))
    print(f"| `{method}` | {' | '.join(cells)} | {seconds[0]:.0f} s |", flush=True)


def length_errors(dataset):
    """Mean absolute percentage error against the reference lengths."""
    errors = {name: [] for name in ("auto", *RATIOS)}
    for story, topic, settings in stories(dataset, "default"):
        for reference in topic.references.values():
            window = replace(settings_for(reference, settings), dates="auto")
            days = len(story.days(window.start, window.end))
            lengths = {"auto": len(EngineDraft(story, window).timeline().entries)} | {
                r: r * days for r in RATIOS
            }
            for name, length in lengths.items():
                errors[name].append(abs(length - len(reference)) / len(reference))
    print(f"| {dataset.name} |", " | ".join(f"{fmean(each):.0%}" for each in errors.values()), "|")


def searched(timeline17, entities, stems):
    """Each topic's keywords as a query, in one archive of every article beside the datasets."""
    files = [*timeline17.glob("*/articles.*"), *entities.glob("*/articles.*")]
    files += timeline17.parent.glob("reuters*")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "news.archive")
        storysofar.archive(chain(*map(read_file, sorted(files))), path, processes=None)
        for topic in read_topics(timeline17):
            for reference in topic.references.values():
                settings = settings_for(reference, Settings())
                view = {name: getattr(settings, name) for name in ViewOptions.__annotations__}
                query = QUERIES.get(topic.name, ", ".join(topic.keywords))
                found = storysofar.search(query, path, **view)
                rows.append(score(days_of(found.timeline), reference, stems))
    print(f"| search | {figures(rows)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("timeline17", type=Path)
    parser.add_argument("entities", type=Path)
    parser.add_argument("--tables", default="presets,parts,length,summarisers,search")
    add_word_lists(parser)
    options = parser.parse_args()
    stems = read_stems(options.stop_words, options.irregular_forms)
    clean = [(options.timeline17, False), (options.entities, False)]
    tables = {
        "presets": (("default", "sdf", "wilson"), [(options.timeline17, True), *clean]),
        "parts": (PARTS, clean),
        "summarisers": ([f"sdf,summariser={name}" for name in SUMMARISERS], clean[:1]),
    }
    for table in options.tables.split(","):
        print(f"\n{table}")
        if table == "length":
            for dataset, _ in clean:
                length_errors(dataset)
        elif table == "search":
            searched(options.timeline17, options.entities, stems)
        else:
            methods, corpora = tables[table]
            for method in methods:
                row(method, corpora, stems)


if __name__ == "__main__":
    main()
