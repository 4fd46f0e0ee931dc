"""A whole timeline or log as one line of JSON."""

import json

from storysofar.engine.domain.timeline_types import DayLog, Timeline


def write(result: Timeline | DayLog) -> str:
    return json.dumps(result.to_dict()) + "\n"
