"""Laying out the chart of articles published by day."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.timeline import DayCoverage

WIDTH, HEIGHT = 1000, 100
# Thinner than this, a bar vanishes; wider, a story of two days looks like a wall.
THINNEST, WIDEST = 2.5, 24.0
GAP = 0.2


@dataclass(frozen=True, slots=True)
class DayBar:
    day: date
    articles: int
    chosen: bool
    x: float
    height: float


@dataclass(frozen=True, slots=True)
class CoverageChart:
    first: date
    last: date
    peak: DayCoverage
    bar_width: float
    bars: list[DayBar]


def coverage_chart(
    coverage: Sequence[DayCoverage], chosen: Container[date]
) -> CoverageChart | None:
    """`chosen` are the days with an entry. None if articles came out on fewer than two days."""
    published = [day for day in coverage if day.articles]
    if len(published) < 2:
        return None
    first, last = published[0].date, published[-1].date
    peak = max(published, key=lambda day: day.articles)
    span = (last - first).days
    width = min(max((1 - GAP) * WIDTH / (span + 1), THINNEST), WIDEST)
    bars = [
        DayBar(
            day.date,
            day.articles,
            day.date in chosen,
            x=round((WIDTH - width) * (day.date - first).days / span, 1),
            height=round(HEIGHT * day.articles / peak.articles, 1),
        )
        for day in coverage
        if first <= day.date <= last and (day.articles or day.date in chosen)
    ]
    # The chosen days are drawn last, so that where bars overlap they are on top.
    return CoverageChart(
        first, last, peak, round(width, 1), sorted(bars, key=lambda bar: bar.chosen)
    )
