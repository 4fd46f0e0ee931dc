"""The limits on input. Each is well above what real news needs."""

# Characters. The longest investigations run to 200,000.
MAX_ARTICLE = 1_000_000
# For an id, a URL or an outlet's name, which are repeated beside every sentence.
MAX_LABEL = 2_048
# Characters with no sentence end or line break. A flattened table of results reaches thousands.
MAX_SENTENCE = 20_000
# For a line or a JSON record: the largest article with every character escaped as \uXXXX.
MAX_LINE = 8 * MAX_ARTICLE
# Characters of an oversized line or record that are skipped, to reach what follows it.
MAX_SKIPPED = 8 * MAX_LINE
# Objects and arrays in one JSON record, or in one body. Each takes far more memory than its text.
MAX_BRACKETS = 500_000
# Fields in one record.
MAX_FIELDS = 10_000
# Strings and brackets in a record that has to be walked through, in a large JSON document.
MAX_STEPS = 100_000
# Bytes in a request that holds articles, or in a Kafka value once it is unpacked.
MAX_ARTICLES_BODY = 32 * 2**20
# Lines in one body: a request, a Kafka value or a polled feed.
MAX_BODY_LINES = 1_000_000
# Unusable records in one input. Past this, it is the wrong input or it needs a map.
MAX_UNUSABLE = 10_000
# A file may have this many more for each usable one: an export may be mostly in other languages.
UNUSABLE_PER_USABLE = 100
# Rejections that are spelt out in an answer, on a terminal or in a batch's log. All are counted.
LISTED_REJECTIONS = 100
# Bytes in a feed, which is parsed whole. It lists only its newest items.
MAX_FEED = 32_000_000
MAX_FEED_ITEMS = 25_000
MAX_FEED_TAGS = 300_000  # of its own XML
MAX_FEED_TAG = 500_000  # characters in one, which may hold a small picture
MAX_FEED_ENTITIES = 2_000_000  # entities and tags together, counting those inside its texts
# Aliases in one record. A feed's item has three at most.
MAX_ALIASES = 4
# Levels of JSON or HTML. Parsers recurse into them, or search them at every tag.
MAX_NESTING = 200
# Attributes of one HTML tag. The parser compares each with all the others. Real tags have dozens.
MAX_ATTRIBUTES = 2_000
# A small compressed file can unpack to no end. The largest agencies write this many in years.
MAX_UNPACKED_RECORDS = 10_000_000
# Each day that an article names is summarised again. A long chronology names 200.
MAX_DAYS = 500
# Bytes in a list of feeds.
MAX_OPML = 1_000_000
