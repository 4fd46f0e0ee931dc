"""`storysofar alerts`: where alerts go."""

import sys
import time
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import print_json, print_list, warn
from storysofar.consumers.stories.destination_listing import DestinationListing
from storysofar.engine.domain.alert_types import Alert, When
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.display_text import counted, day_name, duration, printable
from storysofar.formats.exports import atom
from storysofar.formats.exports.alert_text import notice_of

app = o.CommandsWithOptionGroups(help="Choose where alerts go, and test it.", no_args_is_help=True)

OneStory = Annotated[str | None, Argument(metavar="[STORY]", help="The story's name.")]
Which = Annotated[str, Argument(metavar="ID", help="A destination's id, name, story or address.")]


@app.command()
def add(
    deployment: o.WithStore,
    to: Annotated[str, Option(metavar="URL", help="A webhook, or an Apprise address; - reads it.")],
    story: OneStory = None,
    all_stories: Annotated[bool, Option("--all", help="Every story, and new suggestions.")] = False,
    when: Annotated[When, Option(help="What to send.")] = "major",
    digest: Annotated[
        str | None, Option(metavar="DURATION", help="Gather them: hourly, daily, 30m, 6h…")
    ] = None,
    at: Annotated[
        str | None, Option(metavar="HH:MM", help="A digest's time. [default: 08:00]")
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="Of that time. [default: the story's, or UTC]")
    ] = None,
    name: Annotated[str, Option(metavar="TEXT", help="A name to know it by.")] = "",
    secret: Annotated[
        str | None, Option(metavar="whsec_…", help="A webhook's own. [default: a new one]")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Send a story's alerts to an address from now on."""
    if all_stories == (story is not None):
        raise InvalidSetting("name a story, or else give --all")
    to = sys.stdin.readline() if to == "-" else to
    with api.connect(deployment.store) as stories:
        added = stories.alerts.add(
            story, to, when=when, digest=digest, at=at, timezone=timezone, name=name, secret=secret
        )
        if story and story not in (each.story for each in stories.list_stories()):
            warn(f"note: there is no story {story!r} yet; alerts begin when it does")
    if as_json:
        print_json(added)
        return
    print(f"added {_described(added)}")
    if added.secret and not secret:
        print(
            f"Its messages are signed with this secret, which is not shown again:\n{added.secret}"
        )


@app.command("list")
def list_destinations(
    stories: o.StoredStories, story: OneStory = None, as_json: o.Json = False
) -> None:
    """List the destinations, or those that get a story's alerts, and how each is faring."""
    found = stories.alerts.destinations(story)
    lines = [f"{_described(each)}; {_state(each)}" for each in found]
    print_list(found, lines, "No one gets alerts.", as_json=as_json)


@app.command()
def test(which: Which, deployment: o.WithStore) -> None:
    """Send a test message now. If it is not delivered, exit with 1."""
    with o.stored(deployment) as stories:
        stories.alerts.test(which, private_networks=deployment.private_networks)
    print("the test was delivered")


@app.command()
def remove(which: Which, stories: o.StoredStories) -> None:
    """Stop sending to a destination, and forget its address."""
    stories.alerts.remove(which)
    print("removed")


@app.command()
def send(deployment: o.WithStore) -> None:
    """Send what is due, where no `serve` or `schedule` runs. If any fails, exit with 1."""
    with o.stored(deployment) as stories:
        attempts = stories.alerts.send(private_networks=deployment.private_networks)
        failing = [each for each in stories.alerts.destinations() if each.error]
    print(f"{counted(sum(each.alerts for each in attempts), 'alert')} sent")
    for each in failing:
        warn(f"error: {each.id}: {each.to}: {each.error}")
    if failing:
        raise typer.Exit(1)


@app.command()
def major(
    story: o.StoryArgument,
    stories: o.StoredStories,
    format: Annotated[Literal["text", "json", "atom"], Option(help="How to print them.")] = "text",
) -> None:
    """Print a story's major developments, newest first."""
    alerts = stories.alerts.major(story)
    if format == "atom":
        print(atom.write_major(stories.show(story), alerts), end="")
    else:
        print_list(alerts, list(map(_line, alerts)), "None yet.", as_json=format == "json")


def _described(to: DestinationListing) -> str:
    address = f"{to.name} at {to.to}" if to.name else to.to
    digest = f", every {to.digest}" if to.digest else ""
    return f"{to.id}: {to.story or 'all stories'} to {address}, {to.when}{digest}"


def _state(to: DestinationListing) -> str:
    if to.failing_since:
        return f"failing for {duration(time.time() - to.failing_since)}: {to.error}"
    if to.delivered_at:
        return f"last delivered {duration(time.time() - to.delivered_at)} ago"
    return "no alert yet"


def _line(alert: Alert) -> str:
    words = alert.line.text if alert.line else notice_of(alert)
    return printable(f"{day_name(alert.day or alert.at.date())}: {words}")
