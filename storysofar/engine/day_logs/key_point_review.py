"""Having a language model compare each key point with the reports that might overtake it.

Asking about every pair in a log would cost too much. So only the lines that are about to be shown
are compared, and then any that take their places, until the key points stay as they are.
"""

from datetime import timedelta
from itertools import chain

from storysofar.engine.day_logs.key_point_selection import key_points
from storysofar.engine.day_logs.threaded_logs import DayLogs
from storysofar.engine.domain.timeline_types import Development, Quote, moment_of
from storysofar.engine.feature_scoring import best_first
from storysofar.engine.grading.answer_sheet import AnswerSheet
from storysofar.engine.grading.line_grader import LineGrader

# A key point is compared with this many reports, the nearest in meaning.
RIVALS = 10
# The pair model misses some updates altogether, so reports this close in time are always compared.
SOON = timedelta(hours=12).total_seconds()


def review_key_points(logs: DayLogs, since: float, grader: LineGrader, sheet: AnswerSheet) -> None:
    """Thread the `logs` again by the model's answers about their key points."""
    pairs: dict[str, list[tuple[Quote, Quote]]] = {}
    while True:
        for point in key_points(logs, since, grader):
            if point.text not in pairs:
                pairs[point.text] = [(point, each) for each in _rivals(point, logs, grader)]
        if not logs.rethread(sheet.relations(chain.from_iterable(pairs.values()))):
            return


def _rivals(point: Development, logs: DayLogs, grader: LineGrader) -> list[Quote]:
    others = [line for line in logs.lines if line.development.text != point.text]
    topics = grader.pairs.topics([point.text, *(line.development.text for line in others)])
    nearest = (others[place] for place in best_first(topics[1:] @ topics[0])[:RIVALS])
    reports = (line.development for line in nearest if grader.is_report(line.day, line.reported))
    return [
        each
        for each in reports
        if 0 < abs(moment_of(each) - moment_of(point)) < SOON or grader.might_relate(point, each)
    ]
