"""The API for the site's name, address and look."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Response
from msgspec import UNSET, UnsetType

from storysofar.consumers.stories.site_settings import MAX_FILE
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.request_bodies import RequestBody, json_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context

router = APIRouter(prefix="/site", tags=["Site"], dependencies=[ADMINS])


class SiteChange(RequestBody, frozen=True):
    name: str | UnsetType = UNSET
    url: str | UnsetType = UNSET
    accent: str | UnsetType = UNSET
    masthead: str | UnsetType = UNSET
    logo: bytes | UnsetType = UNSET
    stylesheet: str | UnsetType = UNSET


@router.get("")
def get_site(context: Context) -> Response:
    """The site's settings. `logo` and `stylesheet` are hashes, or empty if it has none."""
    return private_json(context.stories.configure_site())


@router.patch("")
def configure_site(
    change: Annotated[SiteChange, json_body(SiteChange, 4 * MAX_FILE)], context: Context
) -> Response:
    """Change the site's `name`, `url`, `accent` or `masthead` colour, `logo` or `stylesheet`.

    The logo is an image in base64, and the stylesheet is CSS. An empty value removes a setting.
    """
    options = msgspec.to_builtins(change, builtin_types=[bytes])
    return private_json(context.stories.configure_site(**options))
