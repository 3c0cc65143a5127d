"""Settings that admins change while Troth runs."""

from typing import Any

from models.sealed import Sealed, SealedRow


class Option(SealedRow):
    """The id is the option's name."""

    value = Sealed[Any]()
