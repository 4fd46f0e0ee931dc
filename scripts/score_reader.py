"""Write the default timeline of each story of us-press, by a reader that has not seen the story.

    python -m scripts.score_reader DATA OUT [--folds FOLDER]

Run `scripts.fit_reader` first. OUT gets a NAME.json for each story, to be read, judged or searched
for its milestones. The figures for Timeline17 and Entities come from `scripts.fit --folds`.
"""

import argparse
import json
from pathlib import Path

from scripts.marks import press_stories
from scripts.reading import FOLDS_FOLDER, fold_models
from scripts.reading.examples import file_story
from storysofar.engine.batch_timeline import summarise_all
from storysofar.engine.domain.settings import Settings
from storysofar.engine.selecting.draft import EngineDraft


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--folds", type=Path, default=FOLDS_FOLDER)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in press_stories(options.data):
        story = file_story(options.data, name)
        settings, models = Settings(keywords=story.keywords), fold_models(options.folds, story.fold)
        timeline = EngineDraft(summarise_all(story.filed, settings, models), settings).timeline()
        (options.out / f"{name}.json").write_text(json.dumps(timeline.to_dict()))


if __name__ == "__main__":
    main()
