"""Reading a request's body, within limits of size and time."""

import asyncio
import io
from http import HTTPStatus
from typing import IO, TypeVar

import msgspec
from fastapi import HTTPException, Request

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.limits import MAX_ARTICLES_BODY

MAX_PROPOSALS_BODY = 8 * 2**20
MAX_EXPORT_BODY = 4 * 2**30
MAX_FORM_BODY = 64 * 2**10
# For each body, or for each stretch of one that is as large as a body of articles may be.
BODY_SECONDS = 60

T = TypeVar("T")


async def receive_body(request: Request, limit: int) -> bytes:
    await receive_into(body := io.BytesIO(), request, limit)
    return body.getvalue()


async def receive_into(file: IO[bytes], request: Request, limit: int) -> None:
    too_large = HTTPException(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"the body is over the limit of {limit:,} bytes; send it in parts",
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    started = asyncio.get_running_loop().time()
    try:
        async with asyncio.timeout(BODY_SECONDS) as timeout:
            async for chunk in request.stream():
                file.write(chunk)
                if (size := file.tell()) > limit:
                    raise too_large
                timeout.reschedule(started + BODY_SECONDS * (1 + size // MAX_ARTICLES_BODY))
    except TimeoutError:
        message = f"the body took over {BODY_SECONDS} s to arrive"
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, message) from None


async def read_json(request: Request, kind: type[T], limit: int = MAX_FORM_BODY) -> T:
    try:
        return msgspec.json.decode(await receive_body(request, limit), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InvalidSetting(f"cannot use the body: {error}") from None


def documented(kind: type[msgspec.Struct]) -> dict[str, object]:
    """The body's part of a route's OpenAPI, with the objects inside it written out in place."""
    whole = msgspec.json.schema(kind)

    def inlined(part: object) -> object:
        if isinstance(part, dict) and "$ref" in part:
            return inlined(whole["$defs"][part["$ref"].rpartition("/")[2]])
        if isinstance(part, dict):
            return {name: inlined(value) for name, value in part.items()}
        return list(map(inlined, part)) if isinstance(part, list) else part

    return {"requestBody": {"content": {"application/json": {"schema": inlined(whole)}}}}
