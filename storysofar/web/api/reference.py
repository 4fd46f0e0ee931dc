"""The API's reference: `/docs` for people, and `/openapi.json` for programs."""

from copy import deepcopy
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response

from storysofar.web.api.examples import TOKEN_VARIABLE, RouteExample, curl, load_examples
from storysofar.web.api.stories import SETTINGS
from storysofar.web.shared.access_rules import TOKEN_HOLDERS
from storysofar.web.shared.rendering import private_page

INTRODUCTION = """\
Reading a story is public. Every other route needs the header \
`Authorization: Bearer TOKEN`, with a token of the right role.

An error is a JSON object whose `detail` gives the cause.

The examples build on one another, so run them in order. The search needs a server with \
`--archive`, and where one names a feed or a worker, put in your own."""

_FIELDS = {
    "published": "When it came out, such as `2024-03-26` or `2024-03-26T02:10:00-04:00`. Required.",
    "text": "Its body, as plain text or HTML. An article needs a `text` or a `title`.",
    "title": "Its headline.",
    "id": "Its identity in the story. Without one, its `url` serves, or else its content.",
    "url": "The link that is shown beside its sentences.",
    "source": "The outlet's name.",
    "updated": "When this version was issued. Send the same `id` again to correct an article.",
    "status": "`retracted` withdraws the article. Such a record needs only its `id` or `url`.",
    "embargoed": "It is rejected if it arrives before this time.",
    "story": "For `POST /articles`, the one story that it goes to.",
}
_ARTICLE = {
    "type": "object",
    "description": "One article, correction or retraction. Other fields are ignored.",
    "properties": {name: {"type": "string", "description": text} for name, text in _FIELDS.items()},
    "anyOf": [
        {"required": names}
        for names in (
            ["published", "text"],
            ["published", "title"],
            ["status", "id"],
            ["status", "url"],
        )
    ],
}

router = APIRouter(dependencies=[TOKEN_HOLDERS], include_in_schema=False)


@router.get("/openapi.json")
def openapi(request: Request) -> Response:
    described = _openapi_with_examples(request)
    return Response(msgspec.json.encode(described), media_type="application/json")


@router.get("/docs")
def docs(request: Request) -> Response:
    # FastAPI's own page loads its scripts from another site.
    api = _openapi_with_examples(request)
    routes = [(example, _route(api, example)) for example in load_examples()]
    return private_page(
        request,
        "api/templates/reference.html",
        api=api,
        routes=routes,
        settings=SETTINGS,
        address=request.base_url,
    )


def _openapi_with_examples(request: Request) -> dict[str, Any]:
    api: dict[str, Any] = deepcopy(request.app.openapi())
    api["info"]["description"] = INTRODUCTION
    api["components"]["schemas"]["Article"] = _ARTICLE
    for route in (api["paths"]["/stories"]["post"], api["paths"]["/stories/{story}"]["patch"]):
        fields = route["requestBody"]["content"]["application/json"]["schema"]["properties"]
        for name, meaning in SETTINGS.items():
            fields[name]["description"] = meaning
    for example in load_examples():
        route = _route(api, example)
        command = curl(example, str(request.base_url), TOKEN_VARIABLE * ("security" in route))
        route["x-codeSamples"] = [{"lang": "Shell", "source": command}]
        for parameter in route.get("parameters", ()):
            if parameter["name"] in example.given:
                parameter["example"] = example.given[parameter["name"]]
        if example.body is not None:
            route["requestBody"]["content"]["application/json"]["example"] = example.body
        answer = route["responses"][str(example.status)]
        if example.media_type:
            schema = answer.get("content", {}).get(example.media_type, {})
            answer["content"] = {example.media_type: schema | {"example": example.answer}}
    return api


def _route(api: dict[str, Any], example: RouteExample) -> Any:
    return api["paths"][example.path][example.method.lower()]
