"""A fictional story, written by a language model: every person, place and outlet is invented."""

from pathlib import Path

ARTICLES = Path(__file__).with_name("story.jsonl")
# The hour-by-hour reports of the day that the story broke, which the demo adds.
FIRST_DAY = Path(__file__).with_name("first-day.jsonl")
# Two other stories among stray reports, for finding.
WIRE = Path(__file__).with_name("wire.jsonl")
BROKE_ON = "2024-03-12"
POST_AT = "2024-03-12T18:00:00+01:00"
POST = "Anyone looking for a relative can ask at the Upper School, which is open all night."
STORY = "averwick-flood"
KEYWORDS = ("averwick", "barrier", "flood")
DATES = 13
STANDFIRST = "The latest from the harbour town whose sea barrier failed, and how events unfolded."
