"""One HTML file that runs no script and requests nothing."""

from html import escape

from storysofar.engine.domain.timeline_types import Timeline
from storysofar.formats.display_text import day_name, day_of
from storysofar.formats.exports import labels


def write(timeline: Timeline) -> str:
    # Imported here because every command, even --help, imports this module.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("storysofar.formats.exports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").render(
        timeline=timeline, labels=labels, day_name=day_name, day_of=day_of
    )


def framed(timeline: Timeline) -> str:
    """The page in a frame, so that its styles and a notebook's stay apart."""
    page = escape(write(timeline))
    return (
        '<iframe title="Timeline" sandbox="allow-popups allow-popups-to-escape-sandbox" '
        f'style="width: 100%; height: 36rem; border: 0" srcdoc="{page}"></iframe>'
    )
