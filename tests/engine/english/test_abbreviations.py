import pytest

from storysofar.engine.english.sentence_splitting import sentence_spans


@pytest.mark.parametrize(
    "marked",
    [
        "The tug sank at 4 a.m.|Divers reached it by noon.",
        "The tug sank at 4 a.m. Monday and was raised.",
        "The tug sank at 4 a.m. New York time, police said.",
        "At 4 a.m. Vask rang the coastguard.",
        "He slept, but at 4 a.m. Vask rang him.",
        "The blast killed U.S. Ambassador Ann Vask and hurt two guards.",
        "He met then-U.S. Secretary of State Ann Vask.",
        "The toy was banned in the U.S.|Shops withdrew it.",
        "The yard was sold to Ellery Foods Inc.|The buyer will keep it open.",
        "He sued Ellery Foods Inc. Chief Executive Ann Vask, who resigned.",
        "The mill owes its bank Rs. 12 lakh and M/s. Ellery Traders Tk. 500.",
        "Ellery Tugs Pty. Ltd. sacked its crews.",
        "The medal was given by Cllr. Vask to Flt. Lt. Ray at noon.",
        "The priest said the 10 a.m. Mass was cancelled.",
        "Shares fell after Ellery Bros. Pictures cut its staff.",
        "The fire hit Ft. Ellery and Ft. Collins was spared.",
        "The crash closed Main Blvd.|Two people died.",
        "The mayor said no.|Residents will march.",
        "The call was a con.|Police arrested a man.",
    ],
)
def test_an_abbreviation_ends_a_sentence_only_between_two_clauses(marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in sentence_spans(text)] == marked.split("|")
