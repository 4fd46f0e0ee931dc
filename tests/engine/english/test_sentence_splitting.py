import textwrap

import pytest

from storysofar.engine.english.sentence_splitting import sentence_spans, tidy

SENTENCES = [
    "The container ship lost power minutes before it struck the southern pier of the Kestrel "
    "Bridge, Lt. Gen. Ada Moreno told reporters in Port Ellery.",
    '"We heard the mayday call," she said.',
    "Divers from the U.S. Navy resumed their search at 6 a.m. and found two vehicles.",
]


def split(text):
    return [tidy(text[start:end]) for start, end in sentence_spans(text)]


@pytest.mark.parametrize("separator", [" ", "\n", "\n\n", "\r\n", " \n"])
def test_ranks_and_abbreviations_do_not_end_a_sentence(separator):
    assert split(separator.join(SENTENCES)) == SENTENCES


@pytest.mark.parametrize(
    "tag", ["(R-N.C.),", "(D-Mich.)", "(D-Mass.);", "[R-Ariz.],", "(of Ellery Co.),"]
)
def test_an_abbreviation_in_brackets_does_not_end_a_sentence(tag):
    sentence = f"Sen. Tom Vask {tag} who chairs the committee, called for an inquiry."
    assert split(f"{sentence} (It opens in May.) Others agreed.") == [
        sentence,
        "(It opens in May.)",
        "Others agreed.",
    ]


@pytest.mark.parametrize("width", range(50, 90, 3))
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_hard_wrapped_body_gives_whole_sentences(width, newline):
    assert split(newline.join(textwrap.wrap(" ".join(SENTENCES), width))) == SENTENCES


def test_where_paragraphs_are_indented_even_a_short_line_runs_on():
    text = "Kestrel Shipping and North\nEllery Towage said they would merge.\n    Shares rose."
    assert split(text) == [
        "Kestrel Shipping and North Ellery Towage said they would merge.",
        "Shares rose.",
    ]


@pytest.mark.parametrize("width", [65, 1000])
def test_a_title_without_a_full_stop_is_not_glued_to_the_body(width):
    body = textwrap.fill(" ".join(SENTENCES), width)
    assert split(f"Bridge falls\n{body}") == ["Bridge falls", *SENTENCES]


@pytest.mark.parametrize("text", ["", " ", "\n\n"])
def test_blank_text_has_no_sentences(text):
    assert split(text) == []


def test_control_characters_become_spaces():
    assert tidy("Bridge\x1b[2J\x00 falls\u2028now") == "Bridge [2J falls now"


def test_short_lines_are_not_taken_for_wrapped_ones():
    lines = ["Bridge falls in Baltimore", "Crews saw a ship hit it."]
    assert split("\n".join(lines)) == lines


def test_a_title_as_wide_as_the_wrapped_body_is_not_glued_to_it():
    title = "Six feared dead as container ship brings down the Kestrel Bridge"
    assert split(f"{title}\n{textwrap.fill(' '.join(SENTENCES), 65)}") == [title, *SENTENCES]


def test_a_wrapped_first_line_may_run_on_into_a_name():
    text = "The captain of the ship that hit the Kestrel Bridge told\nThe Gazette he was sorry."
    assert split(text) == [tidy(text)]


def test_a_long_run_of_marks_is_one_ending():
    first = "The bridge " + "?!" * 25_000
    assert split(f"{first} It fell.") == [first, "It fell."]


@pytest.mark.parametrize(
    "expected",
    [
        ["The ferry sank at dawn.", "Divers found the wreck."],
        ['Vask said "it was too late."', "A search began."],
        ["Mr.Vask booked on Ferries.Com and at www.Ellery on Monday."],
        ['The author of "Man Overboard! A Memoir" was among the dead.'],
    ],
)
def test_a_sentence_may_end_with_no_space_after_it_but_not_inside_a_short_quotation(expected):
    text = "".join(expected)
    assert [text[start:end] for start, end in sentence_spans(text)] == expected
