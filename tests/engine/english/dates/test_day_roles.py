from datetime import date

import pytest

from storysofar.engine.sentence_filing import tagged_sentences

WEDNESDAY = date(2024, 6, 12)


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("The ferry sank on Monday.", ["event"]),
        ("The ferry sank on Monday close to the harbour.", ["event"]),
        ("Fares hit a record on Monday.", ["event"]),
        ("The strike ended Monday.", ["event"]),
        ("Police said today that the ferry sank on the night of June 9.", ["event", "event"]),
        ("The port reopened on Thursday.", ["event"]),
        ("Monday's gale has closed the port.", ["recalled"]),
        ("The port has been shut since the June 3 blast.", ["recalled"]),
        ("The captain, who was arrested on Monday, has been freed.", ["recalled"]),
        ("Two men were injured by Monday's blast.", ["recalled"]),
        ("The inquest will open on June 20.", ["preview"]),
        ("The inquest was adjourned until June 20.", ["preview"]),
        ("The line lost money in the quarter ended March 31.", ["passing"]),
        ("Claims must be filed by June 30.", ["passing"]),
        ("Fees are waived for travel through June 15.", ["passing"]),
        ("The line had debts of 40 million at March 31.", ["passing"]),
        ("Its shares fell to 12 crowns, from 19 crowns on Friday.", ["passing"]),
        ("The union set a June 20 deadline.", ["passing"]),
        ("The port was shut from June 3 to June 5.", ["passing", "passing"]),
    ],
)
def test_a_named_day_is_an_event_a_recollection_a_preview_or_in_passing(text, roles):
    [(sentence, _)] = tagged_sentences(text, WEDNESDAY)
    assert [mention.role for mention in sentence.mentions] == roles
