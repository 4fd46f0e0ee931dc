"""Running methods on a topic: one trial for each method and reference."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from storysofar.engine.batch_timeline import file_all, summarise_all
from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Timeline
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.evaluation.benchmark_rules import days_of, settings_for
from storysofar.evaluation.datasets import DatasetTopic
from storysofar.evaluation.rouge import RougeStemmer
from storysofar.evaluation.scores import Scores, score
from storysofar.formats.exports import tilse


@dataclass(frozen=True, slots=True)
class Trial:
    method: str
    topic: str
    reference: str
    timeline: Timeline
    scores: Scores


def run_trials(
    topic: DatasetTopic,
    articles: Iterable[Article],
    methods: Iterable[str],
    models: Models,
    stems: RougeStemmer,
) -> Iterator[Trial]:
    """Tag once, summarise once for each method, and rank once for each reference."""
    filed = file_all(articles, spread=models.spread)
    for method in methods:
        base = Settings().with_options(method=method, keywords=topic.keywords)
        yield from trials_of(summarise_all(filed, base, models), topic, base, stems)


def trials_of(
    story: LoadedStory, topic: DatasetTopic, base: Settings, stems: RougeStemmer
) -> Iterator[Trial]:
    """Make and score a timeline for each of the topic's references."""
    for name, reference in topic.references.items():
        timeline = EngineDraft(story, settings_for(reference, base)).timeline()
        yield Trial(
            base.method, topic.name, name, timeline, score(days_of(timeline), reference, stems)
        )


def save(trial: Trial, folder: Path) -> None:
    """Write the timeline to TOPIC/NAME.txt, for another scorer to read."""
    file = folder / trial.topic / f"{trial.reference}.txt"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(tilse.write(trial.timeline), encoding="utf-8")
