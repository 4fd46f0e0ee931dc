"""`storysofar found`: the stories that were found in the wire, and decisions on them."""

from typing import Annotated

from typer import Argument, Option

from storysofar.cli import shared_options as o
from storysofar.cli.console import found_lines, print_list, write
from storysofar.formats.display_text import counted, printable

app = o.CommandsWithOptionGroups(
    help="List and decide on the stories found in the wire.", no_args_is_help=True
)

Ids = Annotated[list[str], Argument(metavar="ID...", help="As `found articles` lists them.")]
Name = Annotated[str | None, Option(metavar="NEW", help="[default: one from its headlines]")]


@app.command("list")
def list_suggestions(
    stories: o.StoredStories,
    dismissed: Annotated[bool, Option("--dismissed", help="List those dismissed.")] = False,
    as_json: o.Json = False,
) -> None:
    """List the suggestions, with the rising ones first."""
    found = stories.found.suggestions(dismissed=dismissed)
    nothing = f"No story is {'dismissed' if dismissed else 'suggested'}."
    print_list(found, map(found_lines, found), nothing, as_json=as_json)


@app.command()
def articles(story: o.StoryArgument, stories: o.StoredStories, as_json: o.Json = False) -> None:
    """List the articles that were found for a story, and why."""
    found = stories.found.articles(story)
    rows = ((f"{e.headline.day} {e.headline.article_id}", e.headline.text, e.why) for e in found)
    lines = ("\n  ".join(map(printable, row)) for row in rows)
    print_list(found, lines, "It has no articles.", as_json=as_json)


@app.command()
def preview(story: o.StoryArgument, stories: o.StoredStories, format: o.Format = "text") -> None:
    """Print the timeline that a suggestion would have."""
    write(stories.found.preview(story), format)


@app.command()
def follow(story: o.StoryArgument, stories: o.StoredStories, name: Name = None) -> None:
    """Make a suggestion a public story, which goes on taking articles."""
    print(found_lines(stories.found.follow(story, name)))


@app.command()
def rename(
    story: o.StoryArgument, new: Annotated[str, Argument(metavar="NEW")], stories: o.StoredStories
) -> None:
    """Rename a suggestion."""
    print(found_lines(stories.found.rename(story, new)))


@app.command()
def merge(
    story: o.StoryArgument, into: Annotated[str, Argument(metavar="INTO")], stories: o.StoredStories
) -> None:
    """Merge a suggestion into another, or into a stored story."""
    print(found_lines(stories.found.merge(story, into)))


@app.command()
def split(story: o.StoryArgument, ids: Ids, stories: o.StoredStories, name: Name = None) -> None:
    """Make some of a story's articles a suggestion of their own."""
    print(found_lines(stories.found.split(story, ids, name)))


@app.command()
def remove(story: o.StoryArgument, ids: Ids, stories: o.StoredStories) -> None:
    """Take articles out of a story that was found."""
    stories.found.remove(story, ids)
    print(f"{story}: {counted(len(set(ids)), 'article')} removed")


@app.command()
def dismiss(story: o.StoryArgument, stories: o.StoredStories) -> None:
    """Stop suggesting a story, however it grows."""
    print(f"{stories.found.dismiss(story).story}: dismissed")
