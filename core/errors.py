"""The one error that is meant for people."""


class Refusal(Exception):  # noqa: N818
    """Troth will not do this. The message, in plain text, tells the person why and what to do instead."""
