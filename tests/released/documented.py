"""Which lines of a release's surface its manual showed. Only those are promised."""

import re

# Their fields are those of a public standard, to which the manual refers.
STANDARDS = ("json export jsonld", "json export timelinejs", "export ")
# Fields that no manual showed, although their words occur there in another sense.
NAMESAKES = (".of", ".settings.edits")


def documented(surface, release):
    """The lines whose every name is written as code in the README or docs in that folder."""
    pages = release / "README.md", *(release / "docs").glob("*.md")
    manual = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))
    code = re.sub(r"\s# .*", "", code).lower()  # A comment in an example names nothing.
    shown = {*re.findall(r"\w+", code), *re.findall(r"[\w-]+", code)}
    lines = (line for line in surface if not line.endswith(NAMESAKES))
    return {line for line in lines if shown.issuperset(_names(line))}


def _names(line):
    if line.startswith(STANDARDS):
        return []
    kind, *words = line.lower().split()
    if kind == "python":
        return re.findall(r"\w+", re.sub(r" at \d+", "", " ".join(words)))
    if kind == "json":
        return re.findall(r"[^.]+", re.sub(r"\.stories\.ferry", ".stories", words[-1]))
    if kind == "route":  # What a path calls its blanks makes no difference to a client.
        _, path, *parameter = words
        named = parameter[1:] if parameter[:1] != ["path"] else []
        return [*re.findall(r"[\w-]+", re.sub(r"\{.*?\}", "", path)), *named]
    return words[:1] if kind == "metric" else words
