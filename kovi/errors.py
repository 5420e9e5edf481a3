"""The one exception that users are meant to see."""


class KoviError(Exception):
    """A fault in the user's input or set-up. The message is one line that names the cause."""
