import pytest

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.readers.opml import feed_addresses
from tests.wire import opml

URLS = ["https://gazette.example/rss?a=1&copy=2&reg=é", "https://courier.example/feed"]


@pytest.mark.parametrize(
    "saved",
    [
        opml(*URLS, URLS[0], "").encode(),
        opml(*URLS).replace("&", "&amp;").encode("utf-8-sig"),
        opml(*URLS).encode("utf-16"),
        opml(*URLS).replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
        opml(*URLS)
        .replace("<body>", "<head><title/></head><!-- <outline xmlUrl='old'/> -->\r\n<body>")
        .encode(),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved):
    assert feed_addresses(saved) == URLS


@pytest.mark.parametrize(
    ("body", "cause"), [(b"", "no feed"), (b"<rss/>" * 200_000, "limit")], ids=len
)
def test_anything_else_is_refused(body, cause):
    with pytest.raises(UnusableInput, match=cause):
        feed_addresses(body)
