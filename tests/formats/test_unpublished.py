"""What an outlet has not published, or has taken back, is not read."""

import json

import pytest

from storysofar import build
from storysofar.formats.records.markup_stripping import plain_text
from tests.newsroom import read, texts

SANK = "A ferry sank off Port Ellery with forty people aboard."


def wordpress_export(**fields):
    marks = "".join(f"<wp:{name}>{value}</wp:{name}>" for name, value in fields.items())
    return f"""<rss version="2.0" xmlns:wp="http://wordpress.org/export/1.2/"><channel><item>
        <link>https://gazette.example/?p=7</link><pubDate>26 Mar 2024 09:00 GMT</pubDate>
        <description>{SANK}</description>{marks}</item></channel></rss>"""


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        *(({"status": each}, f"status is {each}") for each in ("draft", "future")),
        *(({"status": each}, "Retraction") for each in ("private", "trash")),
        ({"status": "inherit", "post_type": "attachment"}, "type is attachment"),
        ({"status": "publish", "post_password": "hunter2"}, "has a password"),
    ],
)
def test_only_published_posts_are_read_from_a_wordpress_export(fields, reason):
    assert read(wordpress_export(status="publish", post_type="post"))[0].text == SANK
    [rejected] = read(wordpress_export(**fields))
    assert reason in str(rejected)


def test_a_post_that_goes_back_to_draft_is_withdrawn_until_it_is_published_again():
    def post(status, hour):
        times = {"date": "2024-03-26T09:00:00", "modified": f"2024-03-26T{hour}:00:00"}
        return {"id": 7, "status": status, "content": {"rendered": f"<p>{SANK}</p>"}, **times}

    versions = [post("publish", 10), post("draft", 11), post("publish", 12)]
    assert [set(texts(build(versions[:n]))) for n in (1, 2, 3)] == [{SANK}, set(), {SANK}]
    assert "draft" in read(json.dumps(post("draft", 10) | {"modified": None}))[0]


@pytest.mark.parametrize(
    "unseen",
    [
        *("<del>{}</del>", "<s>{}</s>", "<strike>{}</strike>", "<span hidden>{}</span>"),
        '<span style="color:red; DISPLAY : none">{}</span>',
        '<span style="text-decoration: line-through">{}</span>',
        '<span style="position:absolute;clip:rect(0 0 0 0)">{}</span>',
        '<span class="link sr-only">{}</span>',
        '<span class="VisuallyHidden_x1">{}</span>',
    ],
)
def test_hidden_and_struck_out_words_are_dropped(unseen):
    markup = f"<p>The storm killed {unseen.format('fourteen')} eleven people.</p>"
    assert plain_text(markup) == "The storm killed eleven people."


@pytest.mark.parametrize("mark", ['class="hidden md:block"', 'hidden="until-found"'])
def test_words_that_some_readers_see_are_kept(mark):
    assert plain_text(f"<p {mark}>{SANK}</p>") == SANK


def test_a_ticker_symbol_or_a_posts_subject_hides_nothing():
    assert plain_text(f"<p>Sentinel <S> rose.</p><p>{SANK}</p>") == f"Sentinel rose.\n\n{SANK}"
    assert plain_text(f'<article class="post tag-screen-readers"><p>{SANK}</p></article>') == SANK


def test_a_post_that_is_made_private_is_withdrawn_though_it_gives_no_time_for_that():
    post = {"id": 7, "published": "2024-03-26T09:00", "text": SANK}
    assert build([post, post | {"status": "private"}]).articles == 0
    assert build([post | {"status": "draft"}, post]).articles == 1
