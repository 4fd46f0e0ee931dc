"""The query parameters that ask for a view: a story at another length or in a window."""

from typing import Annotated, cast

from fastapi import Depends, Query

from storysofar.engine.domain.settings import ViewOptions

# Each option's name in a query string.
PARAMETERS = {"dates": "dates", "sentences": "sentences", "start": "from", "end": "to"}


async def _view(
    dates: Annotated[str, Query(description="This many entries.")] = "",
    sentences: Annotated[str, Query(description="This many sentences a day.")] = "",
    start: Annotated[str, Query(alias="from", description="No entry before this day.")] = "",
    end: Annotated[str, Query(alias="to", description="No entry after this day.")] = "",
) -> ViewOptions:
    options = {"dates": dates, "sentences": sentences, "start": start, "end": end}
    return cast(ViewOptions, {name: value for name, value in options.items() if value})


View = Annotated[ViewOptions, Depends(_view)]
