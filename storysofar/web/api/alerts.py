"""The API for the destinations of alerts. The server connects to them, so it is for admins."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec.structs import asdict

from storysofar.engine.domain.alert_types import When
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.request_bodies import RequestBody, json_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context

router = APIRouter(prefix="/alerts", tags=["Alerts"], dependencies=[ADMINS])


class NewDestination(RequestBody, frozen=True):
    story: str | None
    to: str
    when: When = "major"
    digest: str | None = None
    at: str | None = None
    timezone: str | None = None
    name: str = ""
    secret: str | None = None


@router.get("")
def list_destinations(
    context: Context,
    story: Annotated[str | None, Query(description="Only those that get its alerts.")] = None,
) -> Response:
    """Where alerts go, without any secret, and how each destination is faring."""
    return private_json(context.stories.alerts.destinations(story))


@router.post("", status_code=HTTPStatus.CREATED)
def add_destination(
    new: Annotated[NewDestination, json_body(NewDestination)], context: Context
) -> Response:
    """Send a story's alerts `to` a webhook or an Apprise address. A null `story` means them all.

    Only this answer holds a webhook's `secret`. The address may not lead to a private one.
    """
    networks = context.private_networks
    added = context.stories.alerts.add(**asdict(new), trusted=False, private_networks=networks)
    return private_json(added, HTTPStatus.CREATED)


@router.post("/{id}/test", status_code=HTTPStatus.NO_CONTENT)
def send_test(id: str, context: Context) -> None:
    """Send a test message now. If it is not delivered, the status is 400, with the cause."""
    context.stories.alerts.test(id, private_networks=context.private_networks)


@router.delete("/{id}", status_code=HTTPStatus.NO_CONTENT)
def remove_destination(id: str, context: Context) -> None:
    """Stop sending to the destination, and forget its address."""
    context.stories.alerts.remove(id)
