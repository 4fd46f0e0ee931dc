"""What is read from the replies of news services, and from scrapers' records."""

import json
import unicodedata

import pytest

from storysofar.engine.domain.incoming_records import iso
from storysofar.formats.input_reading import read_body
from tests.newsroom import check, read

WHEN, URL = "2024-03-26T09:00:00+00:00", "https://gazette.example/ferry"
TITLE, TEXT = "Ferry sinks off Port Ellery", "A ferry sank off Port Ellery with forty aboard."
PLAIN = {"url": URL, "title": TITLE, "text": TEXT, "published": WHEN}
SECONDS = 1_711_443_600

REPLIES = {
    "Media Cloud": {"stories": [PLAIN], "pagination_token": None},
    "Guardian, one item": {
        "response": {
            "status": "ok",
            "content": {"webUrl": URL, "webTitle": TITLE, "webPublicationDate": WHEN}
            | {"fields": {"body": f"<p>{TEXT}</p>"}},
        }
    },
    "New York Times": {
        "response": {
            "docs": [
                {"web_url": URL, "headline": {"main": TITLE, "kicker": "At sea"}}
                | {"abstract": TEXT, "pub_date": "2024-03-26T09:00:00+0000"}
            ]
        }
    },
    "a feed as JSON": {"title": "G", "link": URL, "pubDate": WHEN, "description": "All the news."}
    | {"items": [PLAIN]},
    "rss2json": {
        "feed": {"link": URL, "published": WHEN, "description": "News."},
        "items": [PLAIN],
    },
    "Currents": {"status": "ok", "news": [PLAIN | {"published": "2024-03-26 09:00:00 +0000"}]},
    "Alpha Vantage": {
        "items": "1",
        "feed": [
            {"url": URL, "title": TITLE, "summary": TEXT, "time_published": "20240326T090000Z"}
        ],
    },
    "Polygon": {
        "results": [
            {"article_url": URL, "title": TITLE, "description": TEXT, "published_utc": WHEN}
        ]
    },
    "Ghost": {
        "posts": [{"url": URL, "title": TITLE, "html": f"<p>{TEXT}</p>", "published_at": WHEN}]
    },
    "Hacker News": {
        "hits": [{"url": URL, "title": TITLE, "story_text": TEXT, "created_at_i": SECONDS}]
    },
    "Reddit": {
        "data": {
            "children": [
                {
                    "data": {
                        "url": URL,
                        "title": TITLE,
                        "selftext": TEXT,
                        "created_utc": SECONDS + 0.0,
                    }
                }
            ]
        }
    },
    "Elasticsearch": {"hits": {"total": {"value": 1}, "hits": [{"_id": "1", "_source": PLAIN}]}},
    "Feedly": {
        "updated": SECONDS * 1_000,
        "items": [
            {"alternate": [{"href": URL}], "title": TITLE, "published": SECONDS * 1_000}
            | {"summary": {"content": "Short."}, "content": {"content": TEXT}}
        ],
    },
    "ReliefWeb": {
        "time": 12,
        "data": [
            {
                "id": "1",
                "fields": {"url": URL, "title": TITLE, "body": TEXT, "date": {"created": WHEN}},
            }
        ],
    },
    "schema.org": {
        "@graph": [
            {"@type": "WebPage", "url": URL, "datePublished": WHEN, "description": "The page."},
            {"@type": "NewsArticle", "mainEntityOfPage": {"@id": URL}, "headline": TITLE}
            | {"articleBody": TEXT, "datePublished": WHEN},
        ]
    },
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("service", REPLIES)
def test_a_services_reply_gives_its_article(service, indent):
    [article] = read(json.dumps(REPLIES[service], indent=indent))
    assert (article.url, article.title, article.text) == (URL, TITLE, TEXT)
    assert iso(article.published) == WHEN


@pytest.mark.parametrize("reply", ["{}", "{}\n", "[]", '{"status": "ok", "articles": []}'])
def test_a_reply_with_no_results_is_no_fault(reply):
    assert read(reply) == []


@pytest.mark.parametrize(
    "reply",
    [
        {"status": "error", "code": "apiKeyInvalid", "message": "Bad key."},
        {"status": "error", "articles": [], "message": "Bad key."},
        {"status": "error", "results": {"code": "Unauthorized", "message": "Bad key."}},
        {"response": {"status": "error", "message": "Bad key."}},
        {"fault": {"faultstring": "Bad key.", "detail": {"errorcode": "oauth"}}},
        {"error": {"code": "invalid_access_key", "message": "Bad key."}},
        {"errors": ["Bad key."]},
        {"timestamp": WHEN, "status": 401, "error": "Bad key."},
        {"Information": "Bad key."},
        {"success": False, "message": "Bad key.", "data": []},
        {"title": "Unauthorized", "status": 401, "detail": "Bad key.", "timestamp": WHEN},
        {"code": "rest_forbidden", "message": "Bad key.", "data": {"status": 401}},
        {"message": "Bad key."},
    ],
)
def test_an_error_reply_is_reported_with_its_message(reply):
    assert read(json.dumps(reply)) == ["the service answered with an error: Bad key."]


def test_an_article_with_a_field_named_error_is_an_article():
    assert read(json.dumps(PLAIN | {"error": "no author found"}))[0].text == TEXT
    assert read('{"id": "a", "status": "retracted", "error": "wrong facts"}')[0].id == "a"


def ninjs(**fields):
    return check("here", {"uri": "urn:a", "versioncreated": WHEN, **fields}).item


@pytest.mark.parametrize(
    "fields",
    [
        {"headline_subheadline": "Forty aboard", "headline_main_text": TITLE, "body_html5": TEXT},
        {"headline_text": TITLE, "body_nitf": f"<p>{TEXT}</p>", "description_text": "In short."},
        {"headline": TITLE, "description_credit": "Gazette Pictures", "description_xhtml": TEXT},
        {"type": "picture", "headline": TITLE, "description_caption_text": TEXT},
        {
            "headlines": [{"role": "sub", "value": "Forty aboard"}, {"role": "x", "value": TITLE}],
            "descriptions": [{"role": "creditline", "value": "Gazette"}, {"value": TEXT}],
        },
    ],
)
def test_ninjs_parts_are_chosen_by_their_roles(fields):
    assert (ninjs(**fields).title, ninjs(**fields).text) == (TITLE, TEXT)


@pytest.mark.parametrize("role", ["creditline", "caption", "copyright"])
def test_a_credit_or_caption_is_never_a_storys_text(role):
    assert ninjs(headline=TITLE, descriptions=[{"role": role, "value": "By the desk."}]).text == ""
    assert ninjs(headline=TITLE, **{f"description_{role}": "By the desk."}).text == ""


@pytest.mark.parametrize("missing", ["None", "null", "NaT", "nan", "N/A", "undefined", " "])
def test_a_word_for_a_missing_value_is_one(missing):
    fields = dict.fromkeys(("id", "date_modify", "source", "title", "maintext"), missing)
    article = check("here", {"url": URL, "date_publish": WHEN, "description": TEXT} | fields).item
    assert (article.id, article.updated, article.source) == (URL, None, None)
    assert (article.title, article.text) == ("", TEXT)


@pytest.mark.parametrize(
    "zero",
    [
        *(0, "0", -1, "1970-01-01", "1970-01-01T00:00:00Z", "Thu, 01 Jan 1970 01:00:00 +0100"),
        *("1969-12-31 19:00:00", "0001-01-01T00:00:00Z", "0000-00-00 00:00:00", "1899-12-30"),
        "Mon, 30 Nov -0001 00:00:00 +0000",
    ],
)
def test_zero_is_no_date(zero):
    assert "how programs write no date" in check("here", PLAIN | {"published": zero}).reason
    assert check("here", PLAIN | {"updated": zero}).item.updated is None
    assert iso(check("here", PLAIN | {"published": zero, "date": WHEN}).item.published) == WHEN


def test_the_first_day_of_1970_can_still_be_written():
    assert check("here", PLAIN | {"published": "1970-01-01T18:00"}).item.published.year == 1970


@pytest.mark.parametrize(
    "filler",
    [
        "ONLY AVAILABLE IN PAID PLANS",
        "ONLY AVAILABLE IN PROFESSIONAL AND CORPORATE PLANS",
        "No description available.",
        "[deleted]",
        "Content not available in your plan.",
        "We use cookies. Some are essential to the site. Others help improve it. Accept all",
        "Gazette is one of our brands. When you visit, we and our partners use cookies.",
        "The pilot, who had steered the route since la... [2718 chars]",
        "The pilot, who had steered the route since la… [+12,345 chars]",
        "Cookies help us run this site. If you carry on, you accept that we set them.",
        "We value your privacy\nWe and our partners store data on your device.\nAccept all",
        "Please enable JavaScript to view this page.",
        "Subscribe to keep reading. You have used your three free articles.",
        "To go on, tick the box to show us that you are not a robot.",
        f"{TITLE}  Gazette",
    ],
)
def test_what_stands_in_for_a_text_gives_way_to_the_summary_or_the_title(filler):
    record = {"published": WHEN, "title": f"{TITLE} - Gazette", "content": filler}
    assert check("here", record | {"description": TEXT}).item.text == TEXT
    assert check("here", record).item.text == ""
    assert "only the title is read" in check("here", record).note


@pytest.mark.parametrize(
    "news",
    [
        "The browser will block tracking cookies from May.",
        "We will drop cookies from our site, the company said.",
        "“We value your privacy.”",
        "We are recalling our almond cookies. Please return them to your store.",
        "We will not give our consent to the merger.",
        "We use cookies. A ferry sank.",
        "Thirteen hospitals in the port are working, but doctors are scarce. " * 3
        + "Enable JavaScript.",
        "Tickets are only available to members of the union, which began a strike.",
        "Ferry sinks off Port Ellery…",
        "Upgrade to rail line delayed until 2026.",
        "Scammers use fake captcha pages to steal your passwords.",
        "We have closed the bridge. Please register online to access your relief payment.",
    ],
)
def test_news_that_is_like_filler_is_kept(news):
    assert check("here", PLAIN | {"text": news}).item.text == news


@pytest.mark.parametrize("title", ["1984", "Upgrade your phone now", "Are you human? Firm folds"])
def test_a_title_that_is_like_filler_is_kept(title):
    assert check("here", {"published": WHEN, "title": title}).item.title == title


def test_a_text_that_trails_off_gives_way_only_to_a_whole_one():
    record = PLAIN | {"text": "The pilot, who had steered the […]"}
    assert check("here", record | {"summary": TEXT}).item.text == TEXT


def test_a_long_value_that_was_not_read_is_pointed_out():
    record = {"published": WHEN, "title": TITLE, "story_copy": TEXT * 2}
    assert "if 'story_copy' is the text" in check("here", record).note
    assert check("here", record | {"story_copy": "none"}).note == ""


@pytest.mark.parametrize(
    "saved",
    [
        lambda row: unicodedata.normalize("NFD", row),
        lambda row: row.replace(",", "  ,  ") + "  ",
        lambda row: row.replace("sank ", "sank  \N{NO-BREAK SPACE}"),
    ],
)
def test_a_row_with_no_id_keeps_its_identity_however_it_is_saved(saved):
    header, row = "date,title,text,source\n", "2024-03-26,Café floods,A café sank today.,Gazeté"
    assert read(header + saved(row))[0].id == read(header + row)[0].id


def test_json_in_a_markdown_fence_is_named_as_such():
    [reason] = read(f"Here it is:\n```json\n{json.dumps([PLAIN], indent=1)}\n```")
    opening, article, closing = read(f"```\n{json.dumps(PLAIN)}\n```")
    assert reason == opening == closing and "Markdown code fence" in reason
    assert article.text == TEXT
    assert [each.text for each in read(f"```csv\ndate,text\n{WHEN},{TEXT}\n```")] == [TEXT]


def test_a_remark_above_json_is_named_as_the_cause():
    [reason] = read(f"// saved on Tuesday\n{json.dumps([PLAIN], indent=1)}")
    assert reason == "not valid JSON: remove what stands before it, '// saved on Tuesday'"


@pytest.mark.parametrize(
    ("body", "flag", "setting"),
    [
        (b'{"text": "It sank."}', "--map published=NAME", 'map = ["published=NAME"]'),
        (b'{"date": "2024-03-26"}', "--map text=NAME", 'map = ["text=NAME"]'),
        (b'{"date": "2024-03-26", "text": {"a": 1}}', "--map text=NAME.PART", "map ="),
        (b"On,Copy\n2024-03-26,It sank.", "--map", "map ="),
        (b'{"date": "03/04/2024", "text": "It sank."}', "--day-first", "day_first"),
        (b'{"date": "2024-03-26", "text": "Caf\xe9"}', "--encoding", "encoding ="),
    ],
)
def test_an_option_is_advised_only_where_and_as_it_can_be_given(body, flag, setting):
    [in_settings], [over_http] = read(body, given_as="settings"), read_body(body)
    assert flag in read(body)[0]
    assert setting in in_settings and "--" not in in_settings
    assert not any(advice in over_http.reason for advice in ("--", "or pass", "or set"))
