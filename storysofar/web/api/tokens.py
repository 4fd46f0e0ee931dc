"""The API for listing, making and revoking named tokens."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Response

from storysofar.state.token_types import Role
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.request_bodies import RequestBody, json_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context

router = APIRouter(prefix="/tokens", tags=["Tokens"], dependencies=[ADMINS])


class NewToken(RequestBody, frozen=True):
    name: str
    role: Role


@router.get("")
def list_tokens(context: Context) -> Response:
    """The named tokens, without their secrets."""
    return private_json(context.stories.list_tokens())


@router.post("", status_code=HTTPStatus.CREATED)
def add_token(new: Annotated[NewToken, json_body(NewToken)], context: Context) -> Response:
    """Make a token from `{"name", "role"}`. Only this answer holds its secret, as `token`."""
    secret = context.stories.add_token(new.name, new.role)
    return private_json({"name": new.name, "role": new.role, "token": secret}, HTTPStatus.CREATED)


@router.delete("/{name:path}")
def revoke_token(name: str, context: Context) -> Response:
    """Refuse the token from now on."""
    return private_json(context.stories.revoke_token(name))
