"""A small story, and opinions about it that differ from the built-in reader's."""

from tests.newsroom import article

SANK = "A ferry sank off Port Ellery on Tuesday, killing four people."
ARRESTED = "Police arrested the captain of the Port Ellery ferry on Wednesday."
INQUIRY = "The government ordered an inquiry into the Port Ellery ferry disaster on Wednesday."
RAISED = "Salvage cranes lifted the wreck of the Port Ellery ferry on Thursday."
FINED = "A court fined the owner of the Port Ellery ferry two million pounds on Friday."
ARTICLES = [
    article("sank", "2024-03-26T08:00Z", SANK),
    article("arrested", "2024-03-27T09:00Z", ARRESTED),
    article("inquiry", "2024-03-27T09:00Z", INQUIRY, source="Courier"),
    article("raised", "2024-03-28T10:00Z", RAISED),
]
LATER = article("fined", "2024-03-29T10:00Z", FINED)
WITHOUT_THE_MODEL = [SANK, ARRESTED, RAISED]
WITH_THE_MODEL = [SANK, INQUIRY]


def grade(text):
    return {ARRESTED: (2, "lean"), RAISED: (3, "date")}.get(text, (3, "ok"))


def first_lines(timeline):
    return [entry.sentences[0].text for entry in timeline.entries]
