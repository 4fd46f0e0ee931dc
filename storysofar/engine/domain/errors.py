"""Every error that is raised on purpose. Their messages are for users to act on."""


class StorysofarError(Exception):
    """Anything that storysofar raises on purpose."""


class UnusableInput(StorysofarError, ValueError):
    """A record, or a whole file, that cannot be used."""


class InvalidSetting(StorysofarError, ValueError):
    """An option or a story name that is out of range or malformed."""


class NotFound(StorysofarError, LookupError):
    """No such story or revision."""


class Conflict(StorysofarError):
    """A request clashes with the story as it now is. For an edit, `current` is the text there."""

    def __init__(self, message: str, current: str = "") -> None:
        super().__init__(message)
        self.current = current


class StoreError(StorysofarError):
    """The store cannot be used, and waiting will not help."""


class Unavailable(StorysofarError):
    """A store or broker is out of reach for now. The same call is safe to make again."""


class ShutdownRequested(Exception):
    """The process was asked to stop while it was waiting. Users never see it."""


def describe_error(error: Exception) -> str:
    """A message that is safe to show. An unexpected error's own might hold a secret."""
    if isinstance(error, StorysofarError):
        return str(error)
    return f"an unexpected {type(error).__name__}; see the log"
