from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storysofar.engine.english.dates import TaggedDate, tag

WEDNESDAY = date(2024, 6, 12)


def values(text, published=WEDNESDAY):
    return [mention.value for mention in tag(text, published)]


def test_a_mention_holds_its_span_and_its_value():
    assert tag("The bridge fell on Tuesday, March 26, 2024, before dawn.", WEDNESDAY) == [
        TaggedDate(19, 42, "Tuesday, March 26, 2024", "2024-03-26")
    ]


@pytest.mark.parametrize(
    "written",
    [
        "March 26, 2021",
        "26 March 2021",
        "26th of March, 2021",
        "twenty-sixth of March 2021",
        "March the 26th, 2021",
        "March twenty sixth, 2021",
        "Mar. 26, 2021",
        "Fri, 26 Mar 2021",
        "Friday the 26th of March 2021",
        "26-Mar-2021",
        "2021-03-26",
        "2021.03.26",
        "26/03/2021",
        "26.03.2021",
        "3/26/2021",
        "MARCH 26, 2021",
        "March 26 , 2021",
        "March\n26, 2021",
        "March\r\n26, 2021",
        "26\N{NO-BREAK SPACE}March\N{NARROW NO-BREAK SPACE}2021",
    ],
)
def test_a_full_date_is_one_mention_however_it_is_written(written):
    [mention] = tag(f"Port closed: {written} was the last sailing.", WEDNESDAY)
    assert (mention.text, mention.value) == (written, "2021-03-26")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ferry sank on Sunday.", "2024-06-09"),
        ("Police said on Wednesday that the road was open.", "2024-06-12"),
        ("The council votes Thursday.", "2024-06-13"),
        ("The inquiry will open on Monday.", "2024-06-17"),
        ("The minister is to visit the site on Friday.", "2024-06-14"),
        ("On Saturday the union will ballot its members.", "2024-06-15"),
        ("The plant will close, the owner said on Monday.", "2024-06-10"),
        ("Talks will go on. On Monday both sides walked out.", "2024-06-10"),
        ("Sales were better than expected on Monday.", "2024-06-10"),
        ("Flights stopped due to the storm on Monday.", "2024-06-10"),
        ("Tuesday 's blast -LRB- the second -RRB- hurt nobody .", "2024-06-11"),
        ("She resigned last Wednesday.", "2024-06-05"),
        ("Schools reopen next Wednesday.", "2024-06-19"),
        ("The vote is this Friday.", "2024-06-14"),
        ("The dam failed on Monday last week.", "2024-06-03"),
        ("A rally was set for Saturday.", "2024-06-15"),
        ("The union called a ballot to take place on Friday.", "2024-06-14"),
        ("Divers delayed until Friday their search of the hull.", "2024-06-14"),
        ("Farmers waited as rain was forecast for Sunday.", "2024-06-16"),
        ("It will be the first flight since Monday.", "2024-06-10"),
        ("QUAKE HIT COAST SUNDAY NIGHT", "2024-06-09"),
    ],
)
def test_a_weekday_is_past_unless_its_clause_looks_ahead(text, expected):
    assert values(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The port reopened on Thursday.", "2024-06-13"),
        ("A tanker sank on Tuesday. The port reopened on Thursday.", "2024-06-13"),
        ("A tanker sank on Sunday. It left port on Thursday.", "2024-06-06"),
        ("A tanker sank on Sunday. Divers will go down on Thursday.", "2024-06-13"),
        ("The crew has been missing since Thursday.", "2024-06-06"),
    ],
)
def test_tomorrows_weekday_is_last_weeks_only_in_a_story_that_looks_back(text, expected):
    assert values(text)[-1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mine flooded on the 4th.", ["2024-06-04"]),
        ("The mine flooded on the 24th.", ["2024-05-24"]),
        ("The mine will reopen on the 4th.", ["2024-07-04"]),
        ("Talks began on 2 March and failed on the 14th.", ["2024-03-02", "2024-03-14"]),
        ("He fled in May 2003, on the 28th of that month.", ["2003-05", "2003-05-28"]),
        ("He fled in 2003, on the 28th.", ["2003"]),
    ],
)
def test_a_day_with_no_month_takes_the_month_under_discussion(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The jet landed at 1930 GMT.", ["2024-06-12"]),
        ("A mill burned on Monday. Crews came at about 2:20 a.m.", ["2024-06-10", "2024-06-10"]),
        ("Shares fell on Monday. They rose later in the day.", ["2024-06-10", "2024-06-10"]),
        ("Crews came at 6pm on Monday.", ["2024-06-10"]),
        ("The mill was sold on 2 March. Crews came at 6pm.", ["2024-03-02"]),
        ("It shut in March. It will reopen by the end of the month.", ["2024-03", "2024-06"]),
        ("It shut on 2 March. It reopened later in the month.", ["2024-03-02", "2024-03"]),
    ],
)
def test_part_of_a_day_or_month_names_the_one_under_discussion(text, expected):
    assert values(text) == expected


def test_a_weekday_reaches_back_over_new_year():
    assert values("The jet crashed on Sunday.", date(2025, 1, 1)) == ["2024-12-29"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mine flooded on April 20.", "2024-04-20"),
        ("The mine flooded on Nov. 20.", "2023-11-20"),
        ("The trial will begin on 20 November.", "2024-11-20"),
        ("The trial is scheduled for January 8.", "2025-01-08"),
        ("It will be the first sailing since the March 2 fire.", "2024-03-02"),
        ("Hearing: Friday, December 20", "2024-12-20"),
        ("The dividend is payable July one to all holders.", "2024-07-01"),
        ("On March 20 people queued for water.", "2024-03-20"),
        ("The pipeline burst on 3 May last year.", "2023-05-03"),
        ("A fire killed two people on Christmas Day.", "2023-12-25"),
        ("The pier burned down on Christmas night.", "2023-12-25"),
        ("The troops were home by Christmas 1988.", "1988-12-25"),
        ("The bank extended the loan until November 30.", "2024-11-30"),
        ("The board ordered the mine to close by October 31.", "2024-10-31"),
        ("He served as chairman until December 1.", "2023-12-01"),
        ("19 JANUARY, 1815 GMT: the convoy crossed the border.", "2024-01-19"),
        ("The quake struck on March 3, 2030 local time.", "2024-03-03"),
        ("Months after the March 2 blast, doctors are asking what the harm will be.", "2024-03-02"),
        ("Since the inquest of March 2 the town is still asking who will pay.", "2024-03-02"),
        ("Experts feared the river would die after the March 2 blast.", "2024-03-02"),
        ("She will step down after the November 5 election.", "2024-11-05"),
        ("It shut. March 2 - The owner says it will pay.", "2024-03-02"),
        ("It shut. July 2: The inquiry will open.", "2024-07-02"),
    ],
)
def test_a_day_with_no_year_falls_near_publication(text, expected):
    assert values(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prices rose in March.", "2024-03"),
        ("PRICES ROSE IN MAY", "2024-05"),
        ("In March 20 people died on the road.", "2024-03"),
        ("In April two of the pumps failed.", "2024-04"),
        ("The mayor quit last June.", "2023-06"),
        ("Voters go to the polls next May.", "2025-05"),
        ("The line opened in Sept. 2019.", "2019-09"),
        ("The strike ended last month.", "2024-05"),
        ("The sale should close in December.", "2024-12"),
        ("The bank failed seven months ago.", "2023-11"),
        ("The tower was built in 1974.", "1974"),
        ("Exports fell last year.", "2023"),
    ],
)
def test_months_and_years_are_never_sharpened_to_days(text, expected):
    assert values(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The jury retired today.", "2024-06-12"),
        ("Talks Resume Today", "2024-06-12"),
        ("Crews reached the wreck this morning.", "2024-06-12"),
        ("Yesterday's vote was close.", "2024-06-11"),
        ("The fire spread last night.", "2024-06-11"),
        ("Polls open tomorrow.", "2024-06-13"),
        ("He was seen the day before yesterday.", "2024-06-10"),
        ("The boat left port 13 days ago.", "2024-05-30"),
    ],
)
def test_relative_days_count_from_publication(text, expected):
    assert values(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The summit ran March 3-5.", ["2024-03-03", "2024-03-05"]),
        ("It rained between 3 and 5 March.", ["2024-03-03", "2024-03-05"]),
        ("The fair runs Monday 17 to Friday 21 June.", ["2024-06-17", "2024-06-21"]),
        ("It snowed from the 3rd to the 5th of March.", ["2024-03-03", "2024-03-05"]),
        ("It was shut Friday 1-2 September.", ["2023-09-01", "2023-09-02"]),
        ("Riots spread on 3\N{EN DASH}5 May 2011.", ["2011-05-03", "2011-05-05"]),
        ("It was shut from 28 December to 4 January 2010.", ["2009-12-28", "2010-01-04"]),
        ("It was shut (March 19-April 30).", ["2024-03-19", "2024-04-30"]),
        ("Wells failed in March and August 2006.", ["2006-03", "2006-08"]),
        ("A guard died on March 3 and 12 others were hurt.", ["2024-03-03"]),
        ("The side won 3-1 March 5.", ["2024-03-05"]),
    ],
)
def test_a_range_gives_its_two_ends(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Officials may march on the capital.",
        "OFFICIALS MAY MARCH ON THE CAPITAL",
        "Officials May March On The Capital",
        "Theresa May said the deal was dead.",
        "The rebels wrote to May, who refused.",
        "A nurse, April Okafor, raised the alarm.",
        "Rovers won 3-1.",
        "Up to 20 may be trapped.",
        "They sat in the sun.",
        "See clause 4.2.1 of the contract.",
        "The Sunday Times and USA Today ran the story.",
        "The market opens every Friday and floods each April.",
        "In today's world nobody carries cash.",
        "Rents doubled over the last year.",
        "The river peaked about ten days ago.",
        "The camp is home to 2000 refugees.",
        "The curfew runs from 1930 GMT.",
        "A 9 p.m. curfew is in force.",
        "The fire began on the 9th floor.",
        "Police closed in on the 5th and 6th districts.",
        "Okafor scored in the 14th.",
        "At the end of the day, voters decide.",
        "It rained early in the day of the vote.",
        "The clinic opens on Monday and Thursday evenings.",
        "The minister appeared on Harbour Tonight.",
        "Schools train the leaders of tomorrow.",
        "The form was signed on 03/04/2024.",
        "The memo is dated February 30, 2024.",
        "Read it at example.org/2024/03/26/bridge.",
        "The crew left the next day.",
        "",
    ],
)
def test_what_only_looks_like_a_date_is_not_tagged(text):
    assert values(text) == []


def test_a_paragraph_break_does_not_join_a_month_to_a_number():
    assert values("Floods in March\n\n2 towns are still cut off.") == ["2024-03"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He was held on 31 May. The next day he was freed.", ["2024-05-31", "2024-06-01"]),
        ("He fled on May 2, 2003 and was caught two days later.", ["2003-05-02", "2003-05-04"]),
        ("He fled in March. The next day he was caught.", ["2024-03"]),
        (
            "He died on Monday. He was jailed in 1995 and freed in May of that year.",
            ["2024-06-10", "1995", "1995-05"],
        ),
    ],
)
def test_narrative_steps_count_from_the_date_before(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In 1987, the ferry capsized on March 6.", "1987-03-06"),
        ("The siege began on 2 September 1991. The town fell on 18 November.", "1991-11-18"),
        ("The strike began in December 1978. It ended on 22 February.", "1979-02-22"),
    ],
)
def test_background_takes_its_year_from_the_date_before(text, expected):
    assert values(text)[-1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The rig was built in 2001. It was towed away on Tuesday.", "2024-06-11"),
        ("The rig, built in 2001, caught fire on April 20.", "2024-04-20"),
        ("A tanker sank there on March 24, 1989. The rig caught fire on April 20.", "2024-04-20"),
        ("In 1989 a tanker sank there. The rig caught fire on January 20.", "2024-01-20"),
        ("In 1989 came the worst spill until January.", "2024-01"),
        ("It shut in October 1989. It will reopen on 20 November.", "2024-11-20"),
    ],
)
def test_background_does_not_drag_the_news_into_its_year(text, expected):
    assert values(text)[-1] == expected


CAREER = (
    "She was elected in May 1961, made a minister in June 1964, sacked in July 1966 "
    "and recalled in October 1970. "
)


def test_a_history_keeps_its_year_past_a_date_named_in_passing():
    text = CAREER + "She tore up the 1925 charter. She resigned on 3 June."
    assert values(text)[-1] == "1970-06-03"


def test_a_history_takes_its_year_from_a_heading():
    assert values(CAREER + "\n\n1975: Exile\n\nShe left on 3 June.")[-1] == "1975-06-03"


def test_a_history_may_open_with_a_heading_and_a_date_with_no_year():
    assert values("1959\n\nShe joined the party on 3 June. " + CAREER)[1] == "1959-06-03"


@pytest.mark.parametrize(
    "digression", ["In May 2008 a film told the tale.", "A poll was due in 1971."]
)
def test_a_history_comes_back_from_a_digression(digression):
    text = f"{CAREER}{digression} She resigned on 3 November. She left on 9 November 1970."
    assert values(text)[-2] == "1970-11-03"


def test_a_history_takes_a_year_from_the_same_sentence():
    assert values(CAREER + "She had married in 1950, on 3 June.")[-1] == "1950-06-03"


@pytest.mark.parametrize("speech", ['"I go today and return tomorrow."', "“I go today.”"])
def test_a_quoted_today_in_a_history_is_not_the_day_of_publication(speech):
    assert values(f"{CAREER}She said: {speech} She left on 3 November.")[4:] == ["1970-11-03"]


def test_an_article_that_opens_in_the_present_is_news_whatever_follows():
    text = "A former minister died on Monday. " + CAREER + "She fell ill on 3 June."
    assert values(text)[-1] == "2024-06-03"


def test_offsets_survive_letters_that_change_length_in_lower_case():
    [mention] = tag("İİİ: İzmir shook on 30 October 2020.", WEDNESDAY)
    assert mention.text == "30 October 2020"


def test_dates_off_the_edge_of_the_calendar_are_dropped():
    assert values("It closed yesterday and opens today.", date.min) == ["0001-01-01"]
    assert values("It opens tomorrow or next month.", date.max) == []


FRAGMENTS = """March may Sept. February 29 30 3rd 0 00 2024 1066 0000 2024-02-30 13/13/2020 Friday
    31st at 6pm 16:08 UTC end since "
    last next this that the following day days month year night ago later of in on and to will was
    today tomorrow one twenty-first Christmas Eve New Year's 's , . - / ٣ ² İ ſept K"""
SEPARATORS = [" ", " ", " ", "", "\n", "\r\n", "\n\n", "\N{NO-BREAK SPACE}"]
pieces = st.tuples(st.sampled_from(FRAGMENTS.split()), st.sampled_from(SEPARATORS))
date_like_text = st.lists(pieces).map(lambda drawn: "".join(word + gap for word, gap in drawn))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(date_like_text | st.text(), st.dates() | st.sampled_from([date.min, date.max]))
def test_any_text_gives_ordered_spans_with_valid_values(text, published):
    mentions = tag(text, published)
    for mention in mentions:
        assert mention.text == text[mention.start : mention.end] != ""
        assert len(mention.value) in (4, 7, 10)
        date.fromisoformat(f"{mention.value}-01-01"[:10])
    assert all(first.end <= second.start for first, second in pairwise(mentions))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("The captain was held in custody until Friday.", [14]),
        ("The harbour master extended the ban through Sunday.", [16]),
        ("The inquest was put back to Monday.", [17]),
        ("The hearing was rescheduled for Monday.", [17]),
        ("The fire burned until Monday.", [10]),
        ("Crews battled the gale until Tuesday morning.", [11]),
        ("The port wasn't closed until Monday.", [10]),
        ("The port is out of use until Monday.", [17]),
        ("He lost a son, who was killed in the June 20 bombings.", []),
        ("Police did not find the wreck until Sunday.", [9]),
        ("The port was closed last week on Tuesday.", [4]),
        ("The port will open next week, on Friday.", [21]),
        ("The gale blew up on Saturday evening, June 1.", [1]),
        ("Crews walked out on June 3, 4, 6 and 7.", [3, 4, 6, 7]),
        ("Crews walked out on 3, 4, and 5 June.", [3, 4, 5]),
        ("Crews walked out on Monday 3, Tuesday 4 and Wednesday 5 June.", [3, 4, 5]),
        ("On June 3, 12 men and 14 women were rescued.", [3]),
        ("Some 30 will stay, and 12 may leave.", []),
    ],
)
def test_limits_weeks_and_lists_name_the_days_meant(text, days):
    assert values(text) == [f"2024-06-{day:02}" for day in days]


def test_an_event_named_after_its_day_takes_the_year_given_elsewhere_or_none_if_long_past():
    named = "He ran the fund set up after the October 4 floods."
    assert values(named) == []
    assert values(f"{named} The dam broke on October 4, 2011.") == ["2011-10-04"] * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mill shut a week ago today.", "2024-06-05"),
        ("The dam opened 50 years ago today.", "1974-06-12"),
        ("The trial will start a week from Friday.", "2024-06-21"),
        ("The ballot will close two weeks from tomorrow.", "2024-06-27"),
        ("The road will be shut for a week from Friday.", "2024-06-14"),
        ("The mine flooded on Monday (June 3).", "2024-06-03"),
        ("The mine flooded on Tuesday (5/28).", "2024-05-28"),
        ("The mine flooded on Tuesday the 4th.", "2024-06-04"),
        ("The mine flooded on Tuesday the 28th.", "2024-05-28"),
        ("The mine will reopen on 28 June (Friday).", "2024-06-28"),
        ("He spoke on Monday, the 4th anniversary of the fire.", "2024-06-10"),
        ("The mine flooded on May 20 two years ago.", "2022-05-20"),
        ("The mine flooded on April 9 the year before last.", "2022-04-09"),
        ("Two years ago, on May 20, the mine flooded.", "2022-05-20"),
        ("The firm, founded in 2015, on May 20 filed for bankruptcy.", "2024-05-20"),
        ("He won on Sunday, the 5th in a row.", "2024-06-09"),
        ("On May 20, 1500 people fled.", "2024-05-20"),
        ("On 20 May 2000 tonnes of sand arrived.", "2024-05-20"),
        ("He wrote of the May 20, 2000 floods.", "2000-05-20"),
        ("On 3 May 1942 troops landed.", "1942-05-03"),
    ],
)
def test_words_beside_a_day_may_move_it(text, expected):
    assert [value for value in values(text) if len(value) == 10] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "The mill shut a week ago Monday.",
        "The boiler failed on the first Monday in May.",
        "The town votes on the second Tuesday of November.",
        "The ship ran aground on Easter Sunday.",
        "He resigned on the Friday before the vote.",
        "She hosted Saturday Night Live in her youth.",
        'He told "Harbour News Sunday" that he would stay.',
        "He told USA TODAY that he would stay.",
        "She did the round of the Sunday talk shows.",
        "The column appears Monday-Friday.",
        "Rebels of the March 23 Movement took the town.",
        "He hopes to do well on Super Tuesday.",
        "The Sept. 11 attacks changed air travel.",
        "The Dec. 26 tsunami killed thousands in 2004.",
        "Parents today are more anxious than we were.",
    ],
)
def test_a_day_that_may_be_another_is_not_tagged(text):
    assert [value for value in values(text) if len(value) == 10] == []


def test_a_past_verb_may_announce_a_day_to_come():
    text = "The president signed an order on Saturday, imposing tariffs starting Tuesday."
    assert values(text, date(2025, 2, 1)) == ["2025-02-01", "2025-02-04"]


def test_a_coming_election_is_not_put_in_the_year_before():
    assert values("She said that she would win on Nov. 3.", date(2020, 2, 20)) == ["2020-11-03"]


def test_a_day_is_sure_only_if_its_wording_leaves_no_doubt():
    [plain] = tag("The mayor resigned on Tuesday, her office said.", WEDNESDAY)
    [likely] = tag("The board ordered the mine to close by October 31.", WEDNESDAY)
    assert (plain.sure, likely.sure) == (True, False)


def test_how_often_is_not_counted_from_a_day():
    assert values("The shop will open seven days a week from Monday.") in ([], ["2024-06-17"])
