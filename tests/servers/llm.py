"""A server that speaks the chat completions protocol, and answers by rules that a test sets."""

import json
import re
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from itertools import combinations

from storysofar import LlmRequest, LlmSettings
from storysofar.consumers.llm import model_check, prompts
from tests.servers.loopback import LoopbackServer

_ROW = re.compile(r'^(\d+)(?: \(.*?\))? (".*")$', re.MULTILINE)
_KNOWN_LINES = {question.quote.text: worthy for question, worthy in model_check.LINES.items()}
_KNOWN_PAIRS = {(p.earlier.text, p.later.text): is_so for p, is_so in model_check.PAIRS.items()}


class Call:
    def __init__(self, path, headers, body):
        self.path, self.headers, self.body = path, headers, body
        self.instructions, self.prompt = (each["content"] for each in body["messages"])
        self.lines = {int(n): json.loads(text) for n, text in _ROW.findall(self.prompt)}
        self.is_grading = self.instructions == prompts.GRADING
        self.is_check = model_check.OUTLINE.terms[0] in self.prompt and "Tarnwick" in self.prompt


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(call := Call(self.path, self.headers, body))
        reply = self.server.respond(call)
        with suppress(ConnectionError):  # The caller may hang up.
            if callable(reply):
                reply(self)
                return
            usage = {"total_tokens": self.server.count_tokens(call, reply)}
            self.send_response(200)
            self.end_headers()
            message = {"role": "assistant", "content": reply}
            self.wfile.write(
                json.dumps({"choices": [{"message": message}], "usage": usage}).encode()
            )

    def log_message(self, *_):
        pass


class LlmServer(LoopbackServer):
    """Set `grade` and `overtakes` to change its opinions, or `respond` to change its behaviour.

    `respond` gives the reply's text, or a function that writes the whole response.
    """

    def __init__(self, cache):
        super().__init__(Handler)
        self.cache = cache
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.calls, self.respond = [], self.by_the_rules
        self.grade = lambda text: (zlib.crc32(text.encode()) % 4, "ok")
        self.overtakes = lambda earlier, later: False
        self.count_tokens = lambda call, reply: 100

    @property
    def variables(self):
        return {f"STORYSOFAR_{name.upper()}": value for name, value in self._named().items()}

    @property
    def asked(self):
        """The calls about the news, and not those of the check."""
        return [call for call in self.calls if not call.is_check]

    @property
    def graded(self):
        """The lines of news that it has been asked to grade."""
        return [text for call in self.asked if call.is_grading for text in call.lines.values()]

    def settings(self, **changes):
        return LlmSettings(**self._named() | changes)

    def request(self, **changes):
        return LlmRequest(self.settings(**changes))

    def _named(self):
        return {"llm_url": self.url, "llm_model": "stand-in", "llm_cache": str(self.cache)}

    def by_the_rules(self, call):
        if call.is_grading:
            grade = (lambda t: (2 * _KNOWN_LINES[t], "ok")) if call.is_check else self.grade
            marks = ((n, *grade(text)) for n, text in call.lines.items())
            return _compact({"lines": [{"n": n, "grade": g, "mark": m} for n, g, m in marks]})
        overtakes = (lambda *pair: _KNOWN_PAIRS[pair]) if call.is_check else self.overtakes
        pairs = combinations(call.lines.items(), 2)
        found = [[a, b] for (a, earlier), (b, later) in pairs if overtakes(earlier, later)]
        overtaken = [{"n": a, "by": [b]} for a, b in found]
        return _compact({"threads": found, "repeats": [], "overtaken": overtaken})


def _compact(value):
    return json.dumps(value, separators=(",", ":"))
