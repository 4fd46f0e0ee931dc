"""What is read from the items of feeds as outlets and aggregators really write them."""

import json
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest

import storysofar
from storysofar.engine.domain.incoming_records import Retraction, iso
from tests.newsroom import atom, read, rss

HEADLINE = "Ferry sinks off Port Ellery"
REPORT = "A ferry sank off Port Ellery with forty people aboard."
CAPTION = "Gulls perch on a mooring post at dawn."
UPDATED = "<updated>2024-03-26T09:00:00Z</updated>"


def described(html, more=""):
    [article] = read(
        rss(f"<title>{HEADLINE}</title><description>{escape(html)}</description>{more}")
    )
    return article


def link(words):
    return f'<a href="https://news.example/a">{words}</a>'


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    "picture",
    [
        f"<media:content><media:description>{CAPTION}</media:description></media:content>",
        f'<media:description type="text/html"><![CDATA[{CAPTION * 3}]]></media:description>',
        f"<media:group><media:title>{CAPTION}</media:title><media:description/></media:group>",
        f'<m:description xmlns:m="http://search.yahoo.com/mrss/">{CAPTION}</m:description>',
        f'<content xmlns="http://search.yahoo.com/mrss/"><title>{CAPTION}</title></content>',
        f'<image url="p.jpg"><description>{CAPTION}</description></image>',
        f"<image><title>{CAPTION}</title><description>{CAPTION}</description></image>",
    ],
)
def test_a_pictures_caption_is_neither_the_text_nor_the_title(picture, first):
    title, description = f"<title>{HEADLINE}</title>", f"<description>{REPORT}</description>"
    items = [picture + own if first else own + picture for own in (title + description, title)]
    assert [(a.title, a.text) for a in read(rss(*items))] == [(HEADLINE, REPORT), (HEADLINE, "")]


def test_a_videos_description_is_its_text():
    video = f"<yt:videoId>1</yt:videoId><media:description>{REPORT}</media:description>"
    names = 'xmlns:yt="http://www.youtube.com/xml/schemas/2015" xmlns:media="http://search.yahoo.com/mrss/"'
    assert read(atom(f"<entry>{UPDATED}{video}</entry>", attributes=names))[0].text == REPORT


@pytest.mark.parametrize(
    "outlet", ["Ellery Post", "Ellery Post Inc.", "EBC - News, Sport and Weather"]
)
@pytest.mark.parametrize(
    "others", ["", f"<li>{link('Forty are saved')} <font>Tide Courier</font></li>"]
)
def test_an_aggregators_item_is_its_headline_under_its_own_outlet(outlet, others):
    html = f"<ol><li>{link(HEADLINE)}&nbsp;&nbsp;<font>{outlet}</font></li>{others}</ol>"
    item = f"<title>{HEADLINE} - {outlet}</title><description>{escape(html)}</description>"
    articles = read(rss(f'{item}<source url="https://post.example">{outlet}</source>'))
    [[line]] = [entry.sentences for entry in storysofar.build(articles).entries]
    assert (line.text, line.source) == (HEADLINE, outlet)


@pytest.mark.parametrize(
    "furniture",
    [
        f"submitted by {link('/u/gull')} to {link('/r/news')}<br/>{link('[link]')} {link('[9 comments]')}",  # noqa: E501
        link("Comments"),
        f"<p>Read the full story at {link('the Gazette')}.</p>",
        f"<li>{link('Forty are saved')} (The Tide Courier of Port Ellery)</li>",
        f'<figure><img src="p.jpg"><div class="caption">{CAPTION}</div></figure>',
        f'<p>[caption id="1"]<img src="p.jpg"> {CAPTION}[/caption]</p>',
        f"<p>{link('Continue reading...')}</p>",
        f"<p>Read more: {link('Ten ferries to try this summer')}</p>",
    ],
)
def test_links_and_their_labels_are_not_text(furniture):
    assert described(furniture).text == ""
    assert described(f"<p>{REPORT}</p>{furniture}").text == REPORT


def test_a_posts_score_is_not_text():
    lines = [f"Article URL: {link('https://news.example/a')}", "Points: 55", "# Comments: 14"]
    assert described("".join(f"<p>{line}</p>" for line in lines)).text == ""


@pytest.mark.parametrize(
    "html",
    [
        link("Six people died."),
        f"{link('Six people')} died.",
        f"{link('Six')} people {link('died')}.",
    ],
)
def test_a_sentence_that_is_mostly_links_is_text(html):
    assert described(html).text == "Six people died."


def test_prose_with_links_needs_no_full_stop():
    assert described(f"<li>Forty saved, {link('crew says')}</li>").text == "Forty saved, crew says"


def test_an_emoji_written_as_two_halves_is_read():
    assert read(rss("<title>Ferry sinks &#55357;&#xDEA2;</title>"))[0].title == "Ferry sinks 🚢"


def test_a_lone_link_is_kept_where_there_is_no_title():
    assert read(rss(f"<description>{escape(link(HEADLINE))}</description>"))[0].text == HEADLINE


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("AT&T, R&D and P&O", "AT&T, R&D and P&O"),
        ("AT&T &amp; Sons&nbsp;&#8212; Q & A", "AT&T & Sons\xa0— Q & A"),
        ("<![CDATA[AT&T &amp; Sons]]> & P&O", "AT&T & Sons & P&O"),
    ],
)
def test_a_bare_ampersand_stays_as_it_was_written(written, meant):
    url = "https://gazette.example/?a=1&copy=2"
    item = f"<title>{written}</title><description>{written}</description><link>{url}</link>"
    [article] = read(rss(item))
    assert (article.title, article.text, article.url) == (meant, meant, url)


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        *[(name, name) for name in ("utf-8", "utf-16", "utf-32", "windows-1252", "UTF-16BE")],
        *[("utf-8", "utf-16"), ("utf-8", "cp1252"), ("us-ascii", "utf-8"), ("unheard-of", "utf-8")],
        *[(None, "utf-16"), (None, "utf-16-le"), (None, "utf-8-sig"), (None, "cp1252")],
    ],
)
def test_a_feed_reads_the_same_in_any_encoding(declared, saved):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>\r\n' if declared else ""
    xml = declaration + rss("<title>“Café” floods</title>")
    assert read(xml.encode(saved))[0].title == "“Café” floods"


def test_a_feed_is_read_in_the_encoding_that_it_declares_or_that_the_user_gives():
    xml = '<?xml version="1.0" encoding="%s"?>' + rss("<title>Flood hits Łódź and Kraków</title>")
    assert "Łódź" in read((xml % "iso-8859-2").encode("iso-8859-2"))[0].title
    assert "Łódź" in read((xml % "utf-8").encode("iso-8859-2"), encoding="iso-8859-2")[0].title


@pytest.mark.parametrize("stray", [b"\x92", b"\x0b"])
def test_one_bad_byte_spoils_nothing_around_it(stray):
    body = rss("<title>“Café” floods</title>", "<title>Mayor|s “café” shuts</title>").encode()
    first, second = read(body.replace(b"|", stray))
    assert first.title == "“Café” floods"
    assert second.title == f"Mayor{stray.decode('cp1252')}s “café” shuts"


def test_entities_are_refused_in_any_encoding():
    xml = '<!DOCTYPE rss [\n<!ENTITY a "Ferry sinks">]>' + rss("<title>&a;</title>")
    assert "never expanded" in read(xml.encode("utf-16"))[0]


@pytest.mark.parametrize(
    "title",
    [
        '<title type="html">&lt;cite&gt;Marigold&lt;/cite&gt; sinks &amp;amp; burns</title>',
        '<title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">'
        "<abbr>Marigold</abbr> sinks &amp; burns</div></title>",
        "<title>Marigold sinks &amp; burns</title>",
    ],
)
def test_an_atom_title_is_markup_if_it_says_so(title):
    assert read(atom(f"<entry>{UPDATED}{title}</entry>"))[0].title == "Marigold sinks & burns"


@pytest.mark.parametrize(
    ("attributes", "own", "address"),
    [
        ('xml:base="https://gazette.example/news/"', "", "https://cache.example/feed"),
        ('xml:base="/news/"', "", "https://gazette.example/feed"),
        ("", '<link rel="self" href="https://gazette.example/news/atom"/>', ""),
        ("", '<link href="https://gazette.example/news/"/>', ""),
        ("", "", "https://gazette.example/news/atom"),
    ],
)
def test_a_relative_link_is_resolved(attributes, own, address):
    entry = f'<entry>{UPDATED}<title>{HEADLINE}</title><link href="ferry"/></entry>'
    [article] = read(atom(own, entry, attributes=attributes), address=address)
    assert article.url == article.id == "https://gazette.example/news/ferry"


def test_a_json_feeds_relative_link_is_resolved():
    item = {"id": "1", "url": "/ferry", "title": HEADLINE, "date_published": "2024-03-26"}
    feed = {"version": "https://jsonfeed.org/version/1.1", "feed_url": "https://gazette.example/f"}
    assert read(json.dumps(feed | {"items": [item]}))[0].url == "https://gazette.example/ferry"


@pytest.mark.parametrize(
    "item",
    [
        "<title>{title}</title><News:Source xmlns:News='y'>Post</News:Source>"
        "<link>http://www.bing.com/news/apiclick.aspx?tid=9&amp;url=https%3a%2f%2fpost.example%2fa</link>",
        "<title>{title} - Post</title>"
        "<link>https://www.google.com/url?url=https://post.example/a&amp;usg=9</link>",
        "<title>{title}</title><source>Post</source><link>http://proxy.example/9</link>"
        "<f:origLink xmlns:f='http://rssnamespace.org/feedburner/ext/1.0' "
        "xmlns:feedburner='http://rssnamespace.org/feedburner/ext/1.0'>https://post.example/a</f:origLink>",
    ],
)
def test_a_link_through_a_counter_of_clicks_leads_to_the_outlet(item):
    [article] = read(rss(item.format(title=HEADLINE), title="ferry - a search"))
    assert (article.title, article.source) == (HEADLINE, "Post")
    assert article.url == article.id == "https://post.example/a"


@pytest.mark.parametrize(
    "ending",
    ["/>", "><at:by><name>Desk</name></at:by><at:comment>Untrue.</at:comment></at:deleted-entry>"],
)
def test_a_deleted_entry_is_a_retraction(ending):
    deleted = f'<at:deleted-entry when="2024-03-27T09:00:00Z" ref="tag:a&amp;b"{ending}'
    retraction, article = read(atom(deleted, f"<entry>{UPDATED}<title>{HEADLINE}</title></entry>"))
    assert retraction == Retraction("tag:a&b", datetime(2024, 3, 27, 9, tzinfo=UTC), True)
    assert (article.title, article.source) == (HEADLINE, "Gazette")


def test_an_items_date_may_be_in_gos_spelling():
    date = "<pubDate>2024-03-26 23:55:44.364419679 +0100 CET</pubDate>"
    assert iso(described(REPORT, date).published) == "2024-03-26T23:55:44.364419+01:00"
