"""Having a language model compare each key point with the reports that might overtake it.

Asking about every pair in a log would cost too much. So only the lines that are about to be shown
are compared, and then any that take their places, until the key points stay as they are.
"""

from storysofar.engine.day_logs.key_point_selection import key_points
from storysofar.engine.day_logs.threaded_logs import DayLogs
from storysofar.engine.domain.model_protocols import PairRelation
from storysofar.engine.grading.line_grader import LineGrader


def review_key_points(logs: DayLogs, since: float, grader: LineGrader) -> None:
    """Thread the `logs` again by the model's answers about their key points."""
    reports = [line.shown for line in logs.lines if grader.is_report(line.day, line.reported)]
    answered: dict[tuple[str, str], PairRelation] = {}
    while True:
        for point in key_points(logs, since, grader):
            answered |= grader.compared(point, reports)
        if not logs.rethread(dict(answered)):
            return
