"""Write stores and exports that hold every kind of editor's decision. README.md says how."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import storysofar
from tests.servers import Redis

STORIES = "checked", "open"
DAYS = [f"2024-03-{day}" for day in (26, 27, 28, 29)]
SANK = "A ferry sank off Port Ellery, killing four people."
RUMOUR = "Saboteurs were blamed for the Ellery ferry disaster."
RAISED = "Salvage cranes lifted the wreck of the Ellery ferry."
FINED = "A court fined the owner of the Ellery ferry two million crowns."
ARTICLES = [
    {"id": f"r{n}", "published": f"{day}T08:00:00Z", "source": "Gazette", "text": text}
    for n, (day, text) in enumerate(zip(DAYS, [SANK, RUMOUR, RAISED, FINED], strict=True))
]
TYPED, REWORDED = "Four died when the Ellery ferry went down.", "The wreck has been raised."


def fill(store):
    with storysofar.connect(store) as stories:
        for story in STORIES:
            stories.ingest(story, ARTICLES[:1], dates=20)
            stories.publish(story)
            stories.edit(story, "reword", day=DAYS[0], text=TYPED, by="early desk")
            stories.configure(story, approval=True)
            stories.ingest(story, ARTICLES[1:3])
            stories.reject(story, stories.pending(story, DAYS[1]), by="day desk")
            stories.approve(
                story, stories.pending(story), reword={RAISED: REWORDED}, by="night desk"
            )
            stories.undo(story, stories.edit(story, "hide", day=DAYS[2]).id)
            stories.edit(story, "post", text="The harbour is shut.", at=f"{DAYS[2]}T09:00:00Z")
            stories.edit(story, "ban-source", text="Harbour Gossip")
            stories.ingest(story, ARTICLES[3:])
            stories.publish(story)
        stories.configure("open", approval=False)


def shown(stories, story):
    """What readers and editors have, in the terms that every release shares."""
    history, entries = stories.edits(story), stories.publish(story).entries
    return {
        "entries": [quote.text for each in entries for quote in each.sentences],
        "logs": [each.text for day in DAYS for each in stories.day_log(story, day).developments],
        "waiting": [each.id for each in stories.pending(story)],
        "in force": [[edit.id, edit.kind, edit.text] for edit in history.in_force],
        "log": [[each.by, each.action, each.edit.id, each.edit.text] for each in history.log],
    }


def main(folder):
    fill(sqlite := str(folder / "store.sqlite"))
    with storysofar.connect(sqlite) as stories:
        then = {story: shown(stories, story) for story in STORIES}
        (folder / "shown.json").write_text(json.dumps(then) + "\n")
        for story in STORIES if hasattr(stories, "export_story") else ():
            (folder / f"{story}.jsonl").write_bytes(b"".join(stories.export_story(story)))
    with tempfile.TemporaryDirectory() as name, Redis(Path(name)) as redis:
        fill(redis.url)
        redis.call("SAVE")
        shutil.copy(Path(name, "dump.rdb"), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
