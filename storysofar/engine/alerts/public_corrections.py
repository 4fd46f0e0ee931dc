"""What a story's page says of the major lines that their outlets have changed or withdrawn."""

from typing import NamedTuple

from storysofar.engine.domain.alert_types import Alert, AlertLog, major_alerts


class Corrections(NamedTuple):
    notices: list[Alert]  # the latest first
    new_words: set[str]  # the lines that have taken the place of others


def corrections_in(story: str, log: AlertLog) -> Corrections:
    alerts = major_alerts(story, log)
    notices = (each for each in alerts if each.kind in ("retracted", "corrected"))
    return Corrections(
        sorted(notices, key=lambda each: each.at, reverse=True),
        {each.line.text for each in alerts if each.kind == "correction" and each.line},
    )
