"""Fit the model that places articles in stories, and measure it on what it was not fitted on.

    python -m scripts.fit_discovery DATA [--write] [--found FILE]

It is fitted on Wikipedia's current events and on US news of 2012 to 2016. Each month of the events
is placed by a fit that has not seen that month's items. US news of 2017 is never fitted.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np

from scripts import wires
from scripts.wires.fitting import fit_network, fit_projection
from storysofar.models.story_matching_model import WEIGHTS, FittedStoryMatcher

MONTHS = range(1, 10)
# The network is fitted on the choices that it meets itself, so the wires are run this many times.
ROUNDS = 3
# An article should join a group if at least this share of the group is of its story. The events'
# headings are narrow, so that what an editor would call one story has several of them.
SHARE_OF_EVENTS, SHARE_OF_PRESS = 0.06, 0.25
# The projection sees one in this many of the US articles, at this weight beside the events.
PRESS_STEP, PRESS_WEIGHT = 3, 0.5


class FirstGuess(FittedStoryMatcher):
    def scores(self, measures):
        return np.clip(measures[:, 0] + measures[:, 1] - 0.3, 0, 1)


def matcher(projection, network):
    return (FittedStoryMatcher if network else FirstGuess)(lambda: projection | network)


def choices(items, matcher_for, least_share, *, all_are_labelled):
    """For each month, a row for each group that one of its items might have joined."""
    rows = {month: [] for month in range(1, 13)}

    def observe(item, fit, members):
        counts = Counter(story for each in members for story in each.stories)
        is_known = item.stories or 2 * max(counts.values(), default=0) > len(members)
        if is_known or all_are_labelled:
            share = max((counts[story] for story in item.stories), default=0) / len(members)
            rows[item.month].append((fit.measures, share * (1 / least_share - 1), 1 - share))

    wires.run(items, matcher_for, observe)
    return rows


def fit(events, press):
    """The weights with each month left out, and under None those with none left out."""
    known = [item for wire in press for item in wire if item.stories][::PRESS_STEP]
    projections = {
        month: fit_projection(
            [([e for e in events if e.stories and e.month != month], 1), (known, PRESS_WEIGHT)]
        )
        for month in (None, *MONTHS)
    }
    networks = {month: {} for month in projections}

    def held_out(month):
        return matcher(projections[month], networks[month])

    for _ in range(ROUNDS):
        by_month = choices(events, held_out, SHARE_OF_EVENTS, all_are_labelled=True)
        years = (
            choices(w, lambda _: held_out(None), SHARE_OF_PRESS, all_are_labelled=False)
            for w in press
        )
        others = [row for year in years for rows in year.values() for row in rows][::PRESS_STEP]
        for month in networks:
            networks[month] = fit_network(
                others + [r for m in MONTHS if m != month for r in by_month[m]]
            )
    return {month: projections[month] | networks[month] for month in projections}


def report(weights, events, unseen, found_file):
    groups = wires.run(events, lambda month: matcher({}, weights[month]))
    print(
        "Current events: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*wires.b_cubed(groups))
    )
    if found_file:
        rows = (
            (i.sketch.headline.article_id, n) for n, group in enumerate(groups, 1) for i in group
        )
        found_file.write_text("".join(json.dumps({"id": id, "story": n}) + "\n" for id, n in rows))
    groups = wires.run(unseen, lambda _: matcher({}, weights[None]))
    for story, (size, held, group) in wires.best_groups(groups).items():
        print(f"{story}: {held / size:.0%} of {size} in one group, and {held / group:.0%} of that")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="ship the result")
    parser.add_argument("--found", type=Path, help="write each event's story here, as JSON Lines")
    options = parser.parse_args()
    events = wires.current_events(options.data)
    press = [
        wires.us_press(options.data, y, summaries=y in (2012, 2015)) for y in range(2012, 2017)
    ]
    weights = fit(events, press)
    report(weights, events, wires.us_press(options.data, 2017), options.found)
    if options.write:
        np.savez_compressed(WEIGHTS, **{k: v.astype(np.float16) for k, v in weights[None].items()})


if __name__ == "__main__":
    main()
