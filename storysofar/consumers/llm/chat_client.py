"""One call to a server that speaks OpenAI's chat completions protocol."""

import threading
from functools import partial
from ipaddress import ip_address
from typing import Annotated, Any, NamedTuple

import httpx
import msgspec
from msgspec import Meta, Struct

from storysofar.consumers.http_exchange import (
    HEADERS,
    RequestFailed,
    exchange,
    proxy_for,
    read_body,
    refusal,
    transport_via,
)
from storysofar.consumers.llm.prompts import Prompt
from storysofar.consumers.llm.reply_forms import BadReply
from storysofar.consumers.llm.settings import LlmSettings

MAX_REPLY_BYTES = 2**20
# Several times what a batch's answers take, for the sake of a model that thinks aloud.
MAX_REPLY_TOKENS = 4_096
# How servers refuse an option that they lack, a prompt that is too long, or one that they filter.
_BAD_REQUEST = {400, 413, 422}
# The server's own message is never shown, since it may quote the key or an article.
_ADVICE = {
    401: "; check STORYSOFAR_LLM_KEY",
    403: "; check STORYSOFAR_LLM_KEY",
    404: "; check that STORYSOFAR_LLM_URL ends in /v1, and the name in STORYSOFAR_LLM_MODEL",
}


class Reply(NamedTuple):
    text: str
    tokens: int | None  # in and out together, if the server says


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message


class _Usage(Struct):
    total_tokens: Annotated[int, Meta(ge=0, le=10**9)] = 0


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    usage: _Usage | None = None


class ChatClient:
    def __init__(self, settings: LlmSettings, stop: threading.Event) -> None:
        self._settings, self._stop = settings, stop
        self._takes_options: bool | None = None  # The first call that succeeds settles it.

    def complete(self, prompt: Prompt) -> Reply:
        """Raises `RequestFailed`. Its message holds neither the address nor the key."""
        return exchange(partial(self._complete, prompt), self._settings.llm_timeout, self._stop)

    async def _complete(self, prompt: Prompt) -> Reply:
        messages = [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.lines},
        ]
        plain = {"model": self._settings.llm_model, "messages": messages}
        schema = {
            "type": "json_schema",
            "json_schema": {"name": "answers", "schema": prompt.schema},
        }
        options = {"temperature": 0, "max_tokens": MAX_REPLY_TOKENS, "response_format": schema}
        if self._takes_options is not None:
            return await self._post(plain | options if self._takes_options else plain)
        try:
            reply, self._takes_options = await self._post(plain | options), True
        except BadReply:  # Each of the options is refused by some well-known server.
            reply, self._takes_options = await self._post(plain), False
        return reply

    async def _post(self, body: dict[str, Any]) -> Reply:
        base, key = httpx.URL((self._settings.llm_url or "").strip()), self._settings.llm_key
        url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
        headers = HEADERS | ({"Authorization": f"Bearer {key.strip()}"} if key else {})
        transport = transport_via(None if _is_this_machine(url.host) else proxy_for(url))
        async with (
            httpx.AsyncClient(headers=headers, transport=transport, timeout=None) as client,
            client.stream("POST", url, json=body) as response,
        ):
            if not response.is_success:
                failure = refusal(response, _ADVICE.get(response.status_code, ""))
                raise BadReply(str(failure)) if response.status_code in _BAD_REQUEST else failure
            return _reply_in(await read_body(response, MAX_REPLY_BYTES))


def _reply_in(body: bytes) -> Reply:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise RequestFailed(
            "the reply is not a chat completion; check STORYSOFAR_LLM_URL"
        ) from None
    tokens = completion.usage.total_tokens if completion.usage else 0
    return Reply(completion.choices[0].message.content or "", tokens or None)


def _is_this_machine(host: str) -> bool:
    """A model on this machine is never reached through a proxy, which would be shown the lines."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
