"""`storysofar tokens`: the server's own token, and named ones."""

from typing import Annotated

from typer import Argument, Option

from storysofar import api
from storysofar.cli import shared_options as o
from storysofar.cli.console import print_list, warn
from storysofar.processes.deployment_settings import load
from storysofar.processes.server_token import read_or_create_token
from storysofar.state.token_types import Role

app = o.CommandsWithOptionGroups(
    no_args_is_help=True, help="Show the server's token, and manage named ones."
)

Name = Annotated[str, Argument(metavar="NAME")]


@app.command()
def show(config: o.ConfigFile = None) -> None:
    """Print the server's own token: the one in the settings, or else the one that it keeps."""
    print(load(config).token or read_or_create_token())


@app.command()
def add(
    name: Name, role: Annotated[Role, Option(help="What it may do.")], deployment: o.WithStore
) -> None:
    """Make a token, and print its secret."""
    with api.connect(deployment.store) as stories:
        print(stories.add_token(name, role))
    warn("Keep it now, because it cannot be shown again.")


@app.command("list")
def list_tokens(stories: o.StoredStories, as_json: o.Json = False) -> None:
    """List the tokens, without their secrets."""
    tokens = stories.list_tokens()
    lines = (f"{t.name}: {t.role}, made {t.created}{', revoked' * t.revoked}" for t in tokens)
    print_list(tokens, lines, "There are no named tokens.", as_json=as_json)


@app.command()
def revoke(name: Name, stories: o.StoredStories) -> None:
    """Refuse a token from now on."""
    print(f"{stories.revoke_token(name).name}: revoked")
