"""Every error that is raised on purpose. Their messages are for users to act on."""


class StorysofarError(Exception):
    """Anything that storysofar raises on purpose."""


class UnusableInput(StorysofarError, ValueError):
    """A record, or a whole file, that cannot be used."""


class InvalidSetting(StorysofarError, ValueError):
    """An option or a story name that is out of range or malformed."""


class NotFound(StorysofarError, LookupError):
    """No such story or revision."""


class StoreError(StorysofarError):
    """The store cannot be used, and waiting will not help."""


class Unavailable(StorysofarError):
    """A store or broker is out of reach for now. The same call is safe to make again."""
