"""The page on which administrators choose where alerts go."""

from time import time
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.rendering import private_page
from storysofar.web.shared.server_context import Context

router = APIRouter(tags=["Pages"], default_response_class=Response)


@router.get("/subscribers", dependencies=[ADMINS])
def subscribers(
    request: Request,
    context: Context,
    story: Annotated[str, Query(description="The story that the form starts with.")] = "",
) -> Response:
    """The destinations of alerts, and a form that adds one."""
    return private_page(
        request,
        "admin/templates/alerts.html",
        rows=context.stories.alerts.destinations(),
        stories=[head.story for head in context.store.heads() if head.is_listed],
        chosen=story,
        now=time(),
    )
