"""`storysofar llm`: check the language model, or ask it about a stored story."""

import typer

from storysofar.api.language_model import check_llm
from storysofar.cli import shared_options as o
from storysofar.cli.console import asking_with_bar, print_json
from storysofar.consumers.llm.settings import LlmRequest
from storysofar.formats.display_text import printable

app = o.CommandsWithOptionGroups(
    help="Check the language model, or ask it about a story.", no_args_is_help=True
)


@app.command()
def check(deployment: o.WithConfig, as_json: o.Json = False) -> None:
    """Try the model on a few invented lines whose answers are known. If it fails, exit with 1."""
    result = check_llm(LlmRequest(deployment))
    if as_json:
        print_json(result)
    else:
        print(printable(f"{result}."), *result.mistakes, sep="\n  ")
    if not result.passed:
        raise typer.Exit(1)


@app.command()
def ask(story: o.StoryArgument, deployment: o.WithStore) -> None:
    """Ask the model about a stored story now, and publish. A scheduler does this by itself."""
    with o.stored(deployment) as stories, asking_with_bar(deployment) as asking:
        timeline = stories.ask_llm(story, asking)
    print(f"{story}: revision {timeline.revision}")
