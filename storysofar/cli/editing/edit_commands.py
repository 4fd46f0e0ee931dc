"""`storysofar edit`: an editor's changes to a story."""

from typing import Annotated, Any

from typer import Argument, Option

from storysofar.api import Stories
from storysofar.cli import shared_options as o
from storysofar.cli.console import print_json, print_list, warn
from storysofar.cli.editing import approval_commands
from storysofar.engine.domain.edit_types import Edit, Kind
from storysofar.engine.domain.errors import Conflict
from storysofar.engine.domain.incoming_records import iso
from storysofar.engine.domain.settings import required_day
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import Entry, Quote, Timeline, entries_by_day
from storysofar.formats.display_text import days_meant, printable
from storysofar.formats.exports.labels import credit

app = o.CommandsWithOptionGroups(
    no_args_is_help=True,
    help="Approve, post, pin, hide, write or ban. Edits last, are logged, and can be undone.",
)

Day = Annotated[str, Argument(metavar="DAY")]
Text = Annotated[str, Argument(metavar="TEXT")]
ArticleToCredit = Annotated[
    str | None, Option("--article", metavar="ID", help="The article to credit.")
]
RevisionRead = Annotated[
    int | None,
    Option(
        "--revision", metavar="N", help="The revision that you read, whose sources are credited."
    ),
]
Force = Annotated[bool, Option("--force", help="Even if it has changed since you read it.")]


def _add_day_command(kind: Kind, help: str) -> None:
    @app.command(kind, help=help)
    def command(story: o.StoryArgument, day: Day, stories: o.StoredStories, by: o.By = "") -> None:
        _make(stories, story, kind, day=day, by=by)


def _add_entry_command(kind: Kind, help: str) -> None:
    @app.command(kind, help=help)
    def command(
        story: o.StoryArgument,
        day: Day,
        text: Text,
        stories: o.StoredStories,
        article: ArticleToCredit = None,
        read: RevisionRead = None,
        force: Force = False,
        by: o.By = "",
    ) -> None:
        fields = {"day": day, "text": text, "article_id": article, "force": force, "by": by}
        _make(stories, story, kind, read, **fields)


def _add_text_command(kind: Kind, help: str) -> None:
    @app.command(kind, help=help)
    def command(
        story: o.StoryArgument, text: Text, stories: o.StoredStories, by: o.By = ""
    ) -> None:
        _make(stories, story, kind, text=text, by=by)


for decision in (approval_commands.pending, approval_commands.approve, approval_commands.reject):
    app.command()(decision)
_add_day_command("pin", "Give a day an entry, whatever its rank.")
_add_day_command("hide", "Keep a day out of the timeline.")
_add_entry_command("write", "Write a day's entry yourself.")
_add_entry_command("reword", "Replace an entry's words, and keep its sources.")
_add_text_command("ban-source", "Keep an outlet's articles from appearing or voting.")
_add_text_command("key-point", "Pin a post, or any line of a day's log, as a key point.")


@app.command("ban-sentence")
def ban_sentence(
    story: o.StoryArgument, text: Text, stories: o.StoredStories, by: o.By = ""
) -> None:
    """Keep a sentence and its copies from appearing or voting."""
    _make(stories, story, "ban-sentence", text=text, by=by)
    if rest := stories.thread(story, text):
        warn("These reports on the same question are not copies of it. Ban any that should go too:")
        for quote in rest:
            warn(_credited(quote))


@app.command()
def thread(
    story: o.StoryArgument, text: Text, stories: o.StoredStories, as_json: o.Json = False
) -> None:
    """List the other reports on the same question as a line, newest first."""
    quotes = stories.thread(story, text)
    print_list(quotes, map(_credited, quotes), "Its thread has no other report.", as_json=as_json)


@app.command()
def source(
    story: o.StoryArgument,
    article: Annotated[str, Argument(metavar="ID")],
    stories: o.StoredStories,
    as_json: o.Json = False,
) -> None:
    """Print a stored article, to read what lies behind a line."""
    found = stories.source(story, article).article
    facts = found.title, found.source, iso(found.published), found.url
    lines = [*filter(None, facts), "", *found.text.splitlines()]
    print_list(found, map(printable, lines), "", as_json=as_json)


@app.command()
def note(
    story: o.StoryArgument,
    text: Text,
    stories: o.StoredStories,
    day: Annotated[str | None, Argument(metavar="[DAY]", show_default=False)] = None,
    words: Annotated[
        str, Option("--words", metavar="WORDS", help="Such as Tuesday. [default: every day named]")
    ] = "",
    by: o.By = "",
) -> None:
    """Say which day a line means, or with no day, drop the note that readers get beside it."""
    _make(stories, story, "note", text=text, day=day, words=words, by=by)


@app.command("reword-line")
def reword_line(
    story: o.StoryArgument,
    old: Annotated[str, Argument(metavar="OLD")],
    new: Annotated[str, Argument(metavar="NEW")],
    stories: o.StoredStories,
    read: RevisionRead = None,
    force: Force = False,
    by: o.By = "",
) -> None:
    """Reword a headline, key point or any other line, wherever it appears."""
    fields = {"replaces": old, "text": new, "force": force, "by": by}
    _make(stories, story, "reword-line", read, **fields)


@app.command()
def choices(
    story: o.StoryArgument, day: Day, stories: o.StoredStories, as_json: o.Json = False
) -> None:
    """List the sentences that may be picked for a day's entry, best first."""
    quotes = stories.choices(story, day)
    heading = required_day(day)
    lines = (f"{_credited(each)} {days_meant(each, heading)}".rstrip() for each in quotes)
    print_list(quotes, lines, "No report has a sentence for that day.", as_json=as_json)


@app.command()
def pick(
    story: o.StoryArgument,
    day: Day,
    text: Text,
    stories: o.StoredStories,
    replaces: Annotated[
        str, Option(metavar="OLD", help="The sentence to swap. [default: the whole entry]")
    ] = "",
    article: ArticleToCredit = None,
    read: RevisionRead = None,
    force: Force = False,
    by: o.By = "",
) -> None:
    """Put another of the day's sentences in its entry, with its source."""
    fields = {"day": day, "text": text, "replaces": replaces, "article_id": article}
    _make(stories, story, "pick", read, force=force, by=by, **fields)


@app.command()
def post(
    story: o.StoryArgument,
    text: Text,
    stories: o.StoredStories,
    at: Annotated[
        str | None, Option(metavar="TIME", help="Such as 14:30 or 2024-03-26T14:30. [default: now]")
    ] = None,
    pin: Annotated[bool, Option("--pin", help="Make it a key point too.")] = False,
    article: ArticleToCredit = None,
    by: o.By = "",
) -> None:
    """Add your own words to the day's log."""
    edit = stories.edit(story, "post", text=text, at=at, pin=pin, article_id=article, by=by)
    print(_describe(edit))
    if edit.note:
        warn(edit.note)


@app.command()
def undo(
    story: o.StoryArgument,
    edit: Annotated[int, Argument(metavar="ID")],
    stories: o.StoredStories,
    by: o.By = "",
) -> None:
    """Take back an edit, a verdict or an undo, by the number that `log` gives it."""
    undone = stories.undo(story, edit, by=by)
    print("undid" if undone.id == edit else f"undid undo {edit} of", _describe(undone))


@app.command()
def log(story: o.StoryArgument, stories: o.StoredStories, as_json: o.Json = False) -> None:
    """List every edit, verdict and undo, and the edits in force that need attention."""
    history = stories.edits(story)
    if as_json:
        print_json(history)
        return
    for each in history.log:
        flag = "  SOURCE RETRACTED" if each.edit.id in history.flagged else ""
        undo = f"  (undo {each.id})" if each.id != each.edit.id else ""
        print(f"{each.at}  {each.by or '-'}  {each.action} {_describe(each.edit)}{flag}{undo}")
    for edit in history.in_force:
        if edit.note:
            flag = "NEEDS ATTENTION: " * (edit.id in history.attention)
            print(f"{flag}edit {edit.id}: {printable(edit.note)}")


def _make(stories: Stories, story: str, kind: Kind, read: int | None = None, **fields: Any) -> None:
    before = stories.publish(story).revision
    if read is not None:
        fields["seen"] = _entry_read(stories.show(story, revision=read), fields)
    try:
        edit = stories.edit(story, kind, **fields)
    except Conflict as error:
        now = f", which now reads {error.current!r}" if error.current else ""
        raise Conflict(f"{error}{now}; give --force to save yours all the same") from None
    print(_describe(edit))
    if edit.note:
        warn(edit.note)
    elif stories.show(story).revision == before:
        warn("It is in force, but has not changed the timeline. If it should have, check it.")


def _entry_read(timeline: Timeline, fields: dict[str, Any]) -> Entry | None:
    """The entry of the edit's day, or the one that has the line which it rewords."""
    entries = entries_by_day(timeline)
    if "day" in fields:
        return entries.get(day := required_day(fields["day"]), Entry(day, ()))
    old = wording(fields["replaces"])
    return next((e for e in entries.values() if any(wording(q.text) == old for q in e.lines)), None)


def _credited(quote: Quote) -> str:
    return f"{printable(quote.text)}  — {credit(quote)}"


def _describe(edit: Edit) -> str:
    words = (f"edit {edit.id}:", edit.kind, str(edit.day or edit.at or ""), edit.text)
    return printable(" ".join(filter(None, words)))
