from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storysofar import build
from storysofar.engine.english.cleaning.clutter import body_sentences
from storysofar.engine.english.line_flaws import stands_alone
from storysofar.engine.english.sentence_splitting import tidy
from storysofar.engine.sentence_filing import tagged_sentences
from tests.newsroom import article, texts

LEAD = "A passenger ferry sank off Port Ellery in a gale, police said."


def sentences(text):
    return [sentence for *_, sentence in body_sentences(text)]


def votes(stories, records):
    stories.ingest("ferry", records)
    return {str(day.date): day.references for day in stories.coverage("ferry") if day.references}


@pytest.mark.parametrize(
    "front",
    [
        "LONDON, March 2 (Reuters) - ",
        "PORT ELLERY, Ostrel (AP) — ",
        "Port Ellery, Ostrel (CNN) -- ",
        "PORT ELLERY — ",
        "LONDON, March 2 - ",
        "By Ada Moreno - ",
        "ELLERY | Sat Mar 2 , 2024 11:44 am EST ELLERY -LRB- Reuters -RRB- - ",
        "Ferry sinks Saturday 2 March 2024 18.13 GMT ",
        "Last updated at 15:44 GMT ",
        "2 March 2024 Last updated at 15:44 GMT Help ",
        "Page last updated at 11:24 GMT , Saturday , 2 March 2024 12:24 UK ",
        "BREAKING: ",
        "9.30am: ",
        "(AP Photo/Ada Moreno) ",
        "(Ada Moreno/Reuters) By Tom Vask and Ida Brandt PORT ELLERY -- ",
        "-LRB- AP Photo\\/Ada Moreno -RRB- -LRB- Ada Moreno - The Ellery Post -RRB- ",
        "By Ada Moreno March 2 , 2024 : 10:44 AM ET ",
        "Photograph: Ada Moreno/Getty Images ",
    ],
)
def test_furniture_in_front_of_a_sentence_is_cut_and_does_not_vote(stories, front):
    assert sentences(front + LEAD) == [LEAD]
    assert votes(stories, [article("a", "2024-03-04", front + LEAD)]) == {}


@pytest.mark.parametrize(
    "line",
    [
        "Sign up for our newsletter today.",
        "Get Tuesday's top stories in your inbox.",
        "Last updated at 15:44 GMT",
        "Updated: March 2, 2024.",
        "Saturday, March 2, 2024",
        "By Ada Moreno, Shipping Correspondent",
        "(Reporting by Ada Moreno; Editing by Tom Vask)",
        "Tom Vask contributed to this report.",
        "Divers search the wreck on Saturday. Photograph: Ada Moreno",
        "Divers search the wreck on Saturday. (Ada Moreno - AP)",
        "Ferry Sinks ; Captain Speaks Aired March 2 , 2024 - 21:00 ET THIS IS A RUSH TRANSCRIPT .",
        "The captain (left) and his lawyer leave court on Friday.",
        "Good morning, everyone, and welcome to Saturday in Port Ellery.",
        "Afternoon all , and welcome to our live coverage of Saturday 's search .",
        "We are closing this live blog and will be back on Tuesday.",
        "Stay with us for the search, which began on Saturday.",
        "Thanks for following Saturday's search with us.",
        "Copyright 2024 The Gazette. All rights reserved.",
        "Rescuers said on Saturday that the search would…",
        "Rescuers said on Saturday that the search would be",
        "Wheat 2.55 2.40 4.65 Corn 1.35 1.92 3.15 on March 2.",
    ],
)
@pytest.mark.parametrize("layout", ["{line}\n\n{lead}", "{lead}\n\n{line}"])
def test_a_line_of_furniture_neither_appears_nor_votes(stories, line, layout):
    text = layout.format(line=line, lead=LEAD)
    assert sentences(text) == [LEAD]
    assert votes(stories, [article("a", "2024-03-04", text)]) == {}


@pytest.mark.parametrize(
    "sentence",
    [
        "The World Health Organization (WHO) - a UN agency - declared an emergency.",
        "NATO - which leads the search - sent two ships.",
        "The ferry sank on March 2, 2024.",
        "At 9.30am the ferry sent a distress call.",
        "Senator Ada Moreno (R) demanded an inquiry.",
        "By Friday, 40 bodies had been found.",
        "Copyrighted charts were found aboard.",
        "Morning and evening sailings were cancelled.",
        "The judge allowed live coverage of the trial.",
        "FERRY SINKS OFF PORT ELLERY",
    ],
)
def test_prose_that_looks_like_furniture_is_kept_whole(sentence):
    assert sentences(sentence) == [sentence]


def test_a_headline_run_into_a_tokenised_lead_is_cut():
    lead = "Ellery ferry captain Tom Vask has been jailed for nine years over the sinking ."
    assert sentences(f"Ellery ferry captain gets nine years in prison {lead}") == [lead]


@pytest.mark.parametrize("credit", ["AP Photo\\/Ada Moreno", "REUTERS/Ada Moreno", "AP"])
def test_a_credit_run_into_the_next_sentence_marks_a_caption_but_spares_a_report(credit):
    caption, report = "Fuel floats near the wreck .", "The widows sued Ellery Lines ."
    following = f"{credit} Divers reached the wreck ."
    assert sentences(f"{caption}\n{following}") == [following]
    assert sentences(f"{report}\n{following}") == [report, following]


def test_a_heading_among_teasers_is_dropped_but_a_flash_that_trails_off_is_not():
    heading, teaser = "Rescue after ferry sinking off Port Ellery", "More boats are on their way…"
    assert sentences(f"{teaser}\n\n{heading}\n\n{teaser}") == []
    assert sentences(f"{heading}\n\n{teaser}") == [heading]


def test_a_long_tokenised_sentence_that_repeats_a_word_is_not_cut():
    sentence = (
        "The inquiry into the ferry met this morning in a crowded room above the harbour , where "
        "several owners of the line were called by the coroner to answer for what was once "
        "supposedly Ostrel 's safest ferry but will now be known for a wreck in the harbour ."
    )
    assert sentences(sentence) == [sentence]


def test_a_chronologys_label_votes_but_is_not_shown():
    [entry] = build([article("a", "2024-03-09", f"March 2 - {LEAD}")]).entries
    assert (entry.date.day, entry.sentences[0].text) == (2, LEAD)


@pytest.mark.parametrize(
    "dependent",
    [
        "He said it was not.",
        "But the ferry sank.",
        '"The ferry sank fast," Vask said.',
        "L) owns the ferry that sank.",
        "The ferry belongs to Ellery Lines -LRB- ELL .",
        "MORENO , CORRESPONDENT : Well , the ferry sank fast .",
        "Watch the ferry sink in our video.",
        "Ada Moreno , Gazette News , Ellery Rescuers reached the ferry .",
        "Ferry news | Crews stand on the quay.",
        "Search for ferry called off A man has been pulled from the sea .",
        "Ferry crews wait on the quay The UN has sent divers .",
        "By Ada Moreno for CNN Rescuers reached the ferry .",
        "AP Photo\\/Ada Moreno Rescuers reached the ferry .",
        "Tom Vask, left, leaves the ferry inquiry.",
        "A diver climbs aboard the wrecked ferry in Port Ellery on Monday.",
    ],
)
def test_a_sentence_that_makes_no_sense_alone_loses_to_one_that_does(dependent):
    found = "Police found an empty lifeboat on Monday."
    timeline = build([article("a", "2024-03-04", f"{dependent}\n\n{found}")], keywords="ferry")
    assert set(texts(timeline)) == {found}


@pytest.mark.parametrize(
    "sentence",
    [
        "The influenza A virus spread aboard the ferry .",
        "The captain told The Gazette that the ferry -LRB- built in 1990 -RRB- was sound .",
        "Help reached the ferry at dawn .",
        "The crew put Plan B and then Option A into effect.",
        "By Friday Ellery had buried its dead .",
        "AP Moller-Maersk sent two tugs.",
        "A gale hit the harbour in Port Ellery on Monday.",
        "The inquiry opens in Port Ellery on Monday.",
        "Forecasters expect a gale on Monday.",
    ],
)
def test_a_sound_sentence_is_not_taken_for_a_garbled_one(sentence):
    assert stands_alone(sentence)


@pytest.mark.parametrize("text", ["FERRY SINKS", "It was not so.", "And then, as it were, it was."])
def test_a_day_of_next_to_nothing_still_gives_the_line_that_was_asked_for(text):
    assert set(texts(build([article("a", "2024-03-04", text)], dates=1))) == {text}


def test_a_huge_page_of_comments_does_not_take_over_its_day(stories):
    comments = " ".join(f"Reader {n} reckons the referee was blind today." for n in range(15_000))
    reports = [
        article(id, "2024-03-04", text)
        for id, text in enumerate(
            [
                LEAD,
                "Divers searched the sunken passenger ferry.",
                "Police blamed the gale for the loss of the ferry.",
            ]
        )
    ]
    assert votes(stories, [*reports, article("page", "2024-03-04", comments)]) == {"2024-03-04": 1}
    assert "ferry" in stories.publish("ferry").entries[0].sentences[0].text


PIECES = [
    "March 2",
    "(AP) -",
    "LONDON",
    "9.30am",
    "By Ada",
    "-LRB-",
    " .",
    ". ",
    "\n",
    " ",
    "The",
    "\x00",
    "ferry ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=40).map("".join))
def test_whatever_the_text_every_sentence_is_a_span_of_it(text):
    for start, end, sentence in body_sentences(text):
        assert tidy(text[start:end]).endswith(sentence)
    build([article("a", "2024-03-04", text)])


@pytest.mark.parametrize(
    "sentence",
    [
        "The quake struck at 4:17 a.m. (0117 GMT) Tuesday, killing 40 people.",
        "The warning was last updated at 15:44 GMT on Tuesday.",
        "The ruling African National Congress (ANC) - Nelson Mandela's party - lost its majority.",
        "The World Health Organization (WHO) — Geneva's largest agency — declared an emergency.",
        "The Associated Press (AP) - America's oldest agency - called the race.",
        "NASA — America's space agency — delayed the launch.",
        "ISRAEL STRIKES IRAN - US OFFICIALS SAY",
        "BALTIMORE BRIDGE COLLAPSES - POLICE",
        "POLICE: Six people are missing.",
        "Pope dies.",
        "FALSE: The ferry was sunk by a navy torpedo on Tuesday, killing 300 passengers.",
        "Spies can search your inbox through a flaw in the server.",
        "Engineers at Tidewatch.Ai said the sensor failed on Monday.",
        "The licence expires on Friday, March 8, 2024.",
        "Polling opens Friday, March 8, 2024.",
        "Spies can search your inbox, the regulator warned on Friday.",
        "Thieves broke into your inbox through a flaw in the server.",
        "Please avoid the harbour, police told residents on Friday.",
        "Subscribe to flood alerts, the mayor urged on Friday.",
        "Assad flees",
        "The trial begins March 25, 2024.",
        "The ban takes effect Jan. 19, 2025.",
        "Smith died March 3, 2024.",
        "Copyright lawsuits against the firm have doubled.",
        "Getty Images sued the firm in London.",
        "Published on Monday, the report blames the captain.",
        "Updated 2024 figures show a fall in crossings.",
        "Download speeds fell by half after the cable broke.",
        "Reporting by the Guardian revealed the payments.",
        "The gunman streamed live video of the attack.",
        "The minister apologised for a retweet.",
        "de Blasio declared an emergency.",
        "The group lost its 501(c)(3) status.",
        "Djokovic won 6-3 6-4 7-6 6-2 on Sunday.",
    ],
)
def test_news_is_neither_cut_nor_dropped(sentence):
    assert sentences(sentence) == [sentence]


@pytest.mark.parametrize("ending", [".\u200b", ".»"])
@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_a_full_stop_may_have_a_mark_after_it(ending, separator):
    first = f"The captain blamed the gale{ending}"
    assert sentences(first + separator + LEAD) == [first.rstrip("\u200b"), LEAD]


def test_a_lead_needs_no_full_stop_but_a_heading_is_no_lead():
    heading, rest = (
        "Six missing as passenger ferry sinks in gale off Port Ellery",
        "Divers went in.",
    )
    assert sentences(f"{heading}\n\n{LEAD[:-1]}\n\n{rest}") == [LEAD[:-1], rest]


@pytest.mark.parametrize(
    "title",
    [
        "Six dead. Bridge gone in seconds",
        "By Tuesday rescuers had found six bodies",
        "Bridge collapse: Live updates: Six presumed dead",
        "Who was aboard? Six feared dead",
        "Six dead in bridge collapse - Police",
    ],
)
@pytest.mark.parametrize("outlet", ["", " - BBC News", " | The Guardian"])
def test_a_title_stands_whole_for_a_missing_body(title, outlet):
    record = {"published": "2024-03-26", "title": title + outlet, "text": ""}
    assert set(texts(build([record]))) == {title}


@pytest.mark.parametrize(
    "dateline",
    [
        "SEOUL, March 2 (Yonhap) -- ",
        "TOKYO (Kyodo) - ",
        "LONDON, March 2 (Thomson Reuters Foundation) - ",
        "NEW YORK, March 2, 2024 /PRNewswire/ -- ",
        "NEW YORK--(BUSINESS WIRE)--",
        "London (CNN) ",
        "PORT ELLERY (AP) _ ",
        "NEW DELHI, March 2: ",
        "SÃO PAULO — ",
        "BOGOTÁ, Colombia — ",
        "(Reuters) – ",
        "MOSCOW, March 2. /TASS/. ",
    ],
)
@pytest.mark.parametrize("lead", [LEAD, "eBay cut a tenth of its staff."])
def test_a_dateline_is_not_shown_and_does_not_vote(stories, dateline, lead):
    assert sentences(dateline + lead) == [lead]
    assert votes(stories, [article("a", "2024-03-04", dateline + lead)]) == {}


@pytest.mark.parametrize(
    "line",
    [
        "The post Ferry sinks appeared first on Gazette.",
        "This is a developing story.",
        "This material may not be published, broadcast, rewritten or redistributed.",
        "Our Standards: The Gazette Trust Principles.",
        "Photo by Jane Doe/Reuters.",
        "Image source, Reuters.",
        "Already a subscriber? Log in here.",
        "Story continues below advertisement.",
        "This site uses cookies to count its visitors.",
        "To sign up for the Morning Briefing newsletter, go to the home page.",
        "Follow Gazette on Twitter for more.",
        "Published on Monday, March 4, 2024 at 10:15 GMT.",
        "Reporting by Ada Moreno in Ellery; Editing by Tom Vask.",
    ],
)
def test_an_outlets_notices_are_dropped(line):
    assert sentences(f"{LEAD}\n\n{line}") == [LEAD]


@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_past_the_opening_only_sentences_that_name_a_date_are_read(separator):
    lines = [f"Diver {n} searched the wreck." for n in range(20)]
    lines[17] = "The ferry was inspected on March 1."
    text, day = separator.join(lines), date(2024, 3, 4)
    every = list(tagged_sentences(text, day))
    assert [sentence.text for sentence, _ in every] == lines
    assert list(tagged_sentences(text, day, opening=12)) == [
        *every[:12],
        (replace(every[17][0], position=12), []),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "March 2, 2024 at 9:32 am | Reply The ferry was never safe.",
        "The captain, shown here in February, joined the line last year.",
        "Divers search the wreck near Port Ellery, March 2, 2024.",
        "@Gazette has more on the ferry.",
        "At 10:14 am on 2 March 2024, skipper wrote: The ferry was too old.",
        "Divers search the wreck near Port Ellery, Ostrel March 2, 2024.",
    ],
)
def test_what_only_may_be_furniture_is_kept_but_earns_no_place(line):
    text = f"{LEAD}\n\n{line}"
    assert sentences(text) == [LEAD, line]
    assert set(texts(build([article("a", "2024-03-04", text)]))) == {LEAD}
