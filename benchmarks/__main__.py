"""Measure everything. --write puts the tables and plots into docs/operators/performance.md.

DATA holds timeline17/ and entities/, each TOPIC/articles.jsonl.gz, us-press/YEAR.jsonl.gz and
reuters21578.jsonl.gz.
"""

import argparse
import gc
import importlib
import re
from pathlib import Path

from benchmarks.measure import Plot, Row

PARTS = (
    *("updates", "days", "replay", "ranking", "caches", "streaming"),
    *("subscribers", "newsroom", "commands", "newswire", "discovery", "growth"),
)
# These check a change against an earlier commit. They run only on request, and are never written.
COMPARING = "against", "identical"
LAST_RELEASE = "21156c4"
DOCS = Path(__file__).parents[1] / "docs" / "operators"


def line(row: Row) -> str:
    verdict = {True: "yes", False: "**no**", None: ""}[row.met]
    return f"| {row.measure} | {row.result} | {row.target} | {verdict} |"


def draw(plot: Plot) -> str:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 1.2 + 0.35 * len(plot.bars)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(plot.bars), list(plot.bars.values()), color="#b3261e")
    axes.bar_label(bars, fmt=lambda value: f"{value:,.{0 if value >= 20 else 1}f}", padding=3)
    spread = max(plot.bars.values()) / min(plot.bars.values())
    axes.set(title=plot.title, xlabel=plot.unit, xscale="log" if spread > 100 else "linear")
    axes.margins(x=0.15)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "plots" / f"{plot.name}.png", metadata={"Software": None})
    return f"![{plot.title}](plots/{plot.name}.png)"


def write(part: str, results: list[Row | Plot]) -> None:
    table = ["| Measure | Result |", "|---|---|"]
    table += [f"| {each.measure} | {each.result} |" for each in results if isinstance(each, Row)]
    blocks = ["\n".join(table), *(draw(each) for each in results if isinstance(each, Plot))]
    page = DOCS / "performance.md"
    between = re.compile(rf"(?<=<!-- {part} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page.write_text(between.sub(lambda _: "\n\n".join(blocks) + "\n", page.read_text(), count=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sorted(PARTS + COMPARING), default=PARTS)
    parser.add_argument("--against", metavar="COMMIT", default=LAST_RELEASE)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    gc.set_threshold(50_000)  # As the commands do.
    for part in options.only:
        results, commit = [], [options.against] if part in COMPARING else []
        for result in importlib.import_module(f"benchmarks.{part}").run(
            options.data.resolve(), *commit
        ):
            results.append(result)
            if isinstance(result, Row):
                print(line(result), flush=True)
        if options.write and part in PARTS:
            write(part, results)


if __name__ == "__main__":
    main()
