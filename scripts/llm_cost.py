"""Count the tokens that a language model is sent for a story, built at once and then streamed.

    python -m scripts.llm_cost DATA STORY...

A stand-in answers, with the stored label for a line that has one, and a random grade for any other.
The last articles arrive one at a time, and every question is answered before the next.
"""

import argparse
import tempfile
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import storysofar
from scripts.marks import line_hash, read_labels, read_story
from tests.servers.llm import LlmServer

# It makes a token of each digit, so it counts more than most.
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
# What a chat template adds to the two messages and the reply.
TEMPLATE_TOKENS = 15
ARTICLES, STREAMED = 500, 100


@cache
def _tokenizer():
    return Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()


def count_tokens(call, reply):
    texts = call.instructions, call.prompt, reply
    return TEMPLATE_TOKENS + sum(len(_tokenizer().encode(text).ids) for text in texts)


def measure(data, name, labels, server):
    articles, keywords = read_story(data, name)
    articles = sorted(articles, key=lambda each: each.published)[:ARTICLES]
    known = {line: label for day in labels[name].values() for line, label in day.items()}
    spent, at_random = [], server.grade

    def grade(text):
        label = known.get(line_hash(text))
        if not label or label.grade is None:
            return at_random(text)
        return label.grade, label.mark if label.mark in ("junk", "off", "date", "lean") else "ok"

    def counted(call, reply):
        spent.append((call, count_tokens(call, reply)))
        return spent[-1][1]

    def report(what, per):
        parts = {
            "grading": [n for call, n in spent if call.is_grading and not call.is_check],
            "threading": [n for call, n in spent if not (call.is_grading or call.is_check)],
            "the check": [n for call, n in spent if call.is_check],
        }
        shares = (f"{k} {sum(v) / per:,.0f} in {len(v)} calls" for k, v in parts.items() if v)
        print(f"{name}, {what}: {sum(n for _, n in spent) / per:,.0f} tokens ({', '.join(shares)})")
        spent.clear()

    server.grade, server.count_tokens = grade, counted
    asking = server.request()
    storysofar.build(articles, keywords=keywords, asking=asking)
    report(f"a build of {len(articles)} articles", 1)
    with storysofar.connect(Path(server.cache, "news.db")) as stories:
        stories.ingest(name, articles[:-STREAMED], keywords=keywords)
        stories.ask_llm(name, asking)
        spent.clear()
        for article in articles[-STREAMED:]:
            stories.ingest(name, [article])
            stories.ask_llm(name, asking)
    report("one more article", STREAMED)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("stories", nargs="+")
    options = parser.parse_args()
    labels = read_labels(options.data)
    for name in options.stories:
        with tempfile.TemporaryDirectory() as folder, LlmServer(folder) as server:
            measure(options.data, name, labels, server)


if __name__ == "__main__":
    main()
