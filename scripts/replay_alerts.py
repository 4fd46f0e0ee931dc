"""Replay stories of us-press in order, and print the alerts that `major` would have sent.

Whether an alert matters, or repeats another, is for a reader to say. How many there are and how
many milestones they tell within a day are counted.
"""

import argparse
import json
import re
import tempfile
from datetime import date
from pathlib import Path

import storysofar
from scripts.marks import read_story


def replay(articles, keywords=()):
    """Each major alert, with the day of the article that raised it."""
    with tempfile.TemporaryDirectory() as folder, storysofar.connect(Path(folder, "db")) as stories:
        seen = set()
        for article in sorted(articles, key=lambda article: article.published):
            stories.ingest("story", [article], keywords=keywords)
            stories.publish("story")
            for alert in reversed(stories.alerts.major("story")):
                if alert.id not in seen:
                    seen.add(alert.id)
                    yield article.published.date(), alert


def is_told(milestone, alerts):
    day = date.fromisoformat(milestone["date"])
    near = (alert for sent, alert in alerts if abs((sent - day).days) <= 1)
    return any(re.search(milestone["says"], alert.line.text, re.IGNORECASE) for alert in near)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("stories", nargs="+")
    arguments = parser.parse_args()
    known = json.loads((arguments.data / "us-press" / "stories.json").read_text())
    for name in arguments.stories:
        articles, keywords = read_story(arguments.data, name)
        alerts = list(replay(articles, keywords))
        milestones = known.get(name, {}).get("milestones", [])
        told = sum(is_told(each, alerts) for each in milestones)
        counts = f"{len(articles)} articles, {len(alerts)} alerts"
        print(f"## {name}: {counts}, {told} of {len(milestones)} milestones")
        for number, (day, alert) in enumerate(alerts, 1):
            print(f"{name}:{number} | {day} | {alert.line.text}")


if __name__ == "__main__":
    main()
