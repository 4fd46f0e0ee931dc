"""Build stories with a language model that has no server, by relaying its prompts through files.

    python -m scripts.llm_relay DATA FOLDER STORY...

A story is a name from `scripts.marks`, or a file of articles. Each prompt appears as
FOLDER/STORY/N.prompt, and the build waits until the model's reply is saved as N.reply. At the end
the folder has the timeline with the model and without it.
"""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import storysofar
from scripts.llm_cost import count_tokens
from scripts.marks import read_story
from storysofar.formats.input_reading import read_file
from tests.servers.llm import LlmServer


def relay(articles, keywords, folder):
    def respond(call):
        name = folder / f"{len(list(folder.glob('*.prompt'))) + 1:02}"
        name.with_suffix(".prompt").write_text(f"{call.instructions}\n\n{call.prompt}\n")
        while not name.with_suffix(".reply").exists():
            time.sleep(0.2)
        tokens.append(count_tokens(call, reply := name.with_suffix(".reply").read_text()))
        return reply

    folder.mkdir(parents=True, exist_ok=True)
    tokens = []
    with LlmServer(folder.parent / "cache") as server:
        server.respond = respond
        asking = server.request(llm_timeout=3_600)
        for llm in ("off", "on"):
            timeline = storysofar.build(articles, keywords=keywords, llm=llm, asking=asking)
            (folder / f"llm-{llm}.json").write_text(json.dumps(timeline.to_dict()))
    print(f"{folder.name}: {len(articles)} articles, {len(tokens)} calls, {sum(tokens):,} tokens")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("stories", nargs="+", type=Path)
    options = parser.parse_args()
    with ThreadPoolExecutor(len(options.stories)) as threads:
        builds = []
        for story in options.stories:
            if story.is_file():
                articles, keywords = list(read_file(story)), ()
            else:
                articles, keywords = read_story(options.data, story.name)
            builds.append(threads.submit(relay, articles, keywords, options.folder / story.stem))
        for each in builds:
            each.result()


if __name__ == "__main__":
    main()
