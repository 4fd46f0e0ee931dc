"""The whole timeline as one line of JSON."""

import json

from storysofar.engine.domain.timeline import Timeline


def write(timeline: Timeline) -> str:
    return json.dumps(timeline.to_dict()) + "\n"
