"""A live blog is split into articles, one for each post."""

import json

import pytest

import storysofar
from storysofar.formats.input_reading import read_body
from storysofar.formats.records.validation import encode
from tests.newsroom import read

LINK = "https://gazette.example/live"
SANK, REACHED = "A ferry sank off Port Ellery this morning.", "Divers reached the wreck at dawn."
POSTS = [("2024-03-28T09:00:00+00:00", REACHED), ("2024-03-26T08:00:00+00:00", SANK)]
PAGE = {
    "id": "b1",
    "url": LINK,
    "title": "Ferry: live",
    "published": "2024-03-28T20:00Z",
    "source": "Gazette",
}


def schema(posts):
    updates = [{"datePublished": at, "articleBody": text} for at, text in posts]
    return PAGE | {"description": "Follow it here.", "liveBlogUpdate": updates}


def blocks(posts):
    body = [{"firstPublishedDate": at, "bodyHtml": text, "published": True} for at, text in posts]
    return PAGE | {"type": "liveblog", "blocks": {"body": body}}


def html(template):
    return lambda posts: PAGE | {"body": "".join(template.format(*post) for post in posts)}


STAMP = '<time datetime="{}">9.00am</time>'
GUARDIAN = html(
    f'<div class="block"><p class="block-time">{STAMP}</p><p>{{}}</p><p class="block-time">Updated '
    'at <time datetime="2024-03-29T10:00Z">10.00am</time></p></div>'
)
FORMS = [
    schema,
    blocks,
    GUARDIAN,
    html(f"<article><header>{STAMP}</header><p>{{}}</p></article>"),
    html(f"<div>{STAMP}<p>{{}}</p></div>"),
    html(f"<h3>{STAMP}</h3><p>{{}}</p>"),
    html(f"<p>{STAMP} {{}}</p>"),
]


@pytest.mark.parametrize("form", FORMS)
def test_each_post_has_its_own_time_and_the_blogs_outlet(form):
    items = read(json.dumps(form(POSTS)))
    assert [(each.published.isoformat(), each.text) for each in items] == POSTS[::-1]
    assert {(each.source, each.url) for each in items} == {("Gazette", LINK)}


@pytest.mark.parametrize("form", [schema, blocks, GUARDIAN])
def test_a_growing_blog_adds_its_new_posts_and_corrects_its_old_ones(form, tmp_path):
    corrected = [POSTS[0], (POSTS[1][0], "A tug sank off Port Ellery this morning.")]
    with storysofar.connect(tmp_path / "s.db") as stories:
        stories.ingest("ferry", [form(POSTS[1:])])
        report = stories.ingest("ferry", [form(corrected)])
        assert (report.accepted, report.updated, stories.publish("ferry").articles) == (1, 1, 2)


@pytest.mark.parametrize("name", [{"url": LINK}, {"id": "b1"}, schema(POSTS)])
def test_retracting_the_blog_withdraws_its_posts_even_after_kafka(name, tmp_path):
    many = [
        (f"2024-03-26T{n // 60:02}:{n % 60:02}Z", f"Crews found {n} boxes.") for n in range(150)
    ]
    sent = [encode(record, None) for record in read_body(json.dumps(schema(many)).encode())]
    with storysofar.connect(tmp_path / "s.db") as stories:
        assert stories.ingest("ferry", map(json.loads, sent)).accepted == 150
        stories.ingest("ferry", [name | {"status": "retracted"}])
        stories.ingest("ferry", [schema(POSTS)])
        assert stories.publish("ferry").articles == 0


def test_text_outside_the_posts_stays_the_pages_own():
    blog = GUARDIAN(POSTS)
    page, *posts = read(json.dumps(blog | {"body": f"<p>The port is shut.</p>{blog['body']}"}))
    assert (page.id, page.text, len(posts)) == ("b1", "The port is shut.", 2)


def test_an_ordinary_article_with_times_in_it_stays_whole():
    time = '<time datetime="2024-03-2{}T08:00Z">{}</time>'.format
    body = (
        f"<p>{SANK}</p><div>{time(1, '8.00am')}<p>A zoo opened.</p></div>"
        f"<p>The harbour master shut the port {time(5, 'on Monday')}, as the gale rose.</p>"
        f"<blockquote><p>We are safe.</p><p>{time(6, '9.00am')}</p></blockquote>"
    )
    [item] = read(json.dumps(PAGE | {"body": body}))
    assert item.id == "b1" and SANK in item.text


def test_posts_that_share_a_minute_and_a_link_stay_apart_and_an_erased_one_stays_out(tmp_path):
    def blog(*texts):
        posts = [{"url": f"{LINK}/", "datePublished": POSTS[0][0], "text": t} for t in texts]
        return PAGE | {"liveBlogUpdate": posts}

    [reached] = [each for each in read(json.dumps(blog(SANK, REACHED))) if each.text == REACHED]
    with storysofar.connect(tmp_path / "s.db") as stories:
        assert stories.ingest("ferry", [blog(SANK, REACHED)]).accepted == 2
        stories.erase("ferry", reached.id)
        stories.ingest("ferry", [blog(REACHED), blog(REACHED, SANK)])
        assert stories.publish("ferry").articles == 1
        assert REACHED not in str(stories.day_log("ferry", "2024-03-28"))


def test_a_blog_that_was_erased_whole_does_not_come_back_as_posts(tmp_path):
    with storysofar.connect(tmp_path / "s.db") as stories:
        stories.ingest("ferry", [PAGE | {"text": SANK}])
        stories.erase("ferry", "b1")
        stories.ingest("ferry", [schema(POSTS)])
        assert stories.publish("ferry").articles == 0
