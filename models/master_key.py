"""The master key, which is kept outside the database.

While it is being changed, its file or setting lists the new key and then the old, so that whichever the data is under
at any moment, Troth has it.
"""

import base64
import hmac
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from models.files import StorageError, make_home, write_private

FILE = "master.key"
SETTING = "TROTH_SECRET_KEY"
RECIPE = "openssl rand -base64 32 | tr +/ -_"
_LONGEST_FILE = 4096


@dataclass(frozen=True)
class MasterKey:
    secret: bytes = field(repr=False)
    source: str = field(compare=False)  # where it came from, for messages

    @classmethod
    def generate(cls, source: str) -> "MasterKey":
        return cls(os.urandom(32), source)

    @property
    def encoded(self) -> str:
        return base64.urlsafe_b64encode(self.secret).decode()

    @property
    def fingerprint(self) -> str:
        """Tells keys apart, and gives nothing of them away."""
        return self.derive("fingerprint")[:6].hex("-", 2)

    @cached_property
    def wrapper(self) -> AESGCM:
        """For the keys of scopes."""
        return AESGCM(self.derive("wrap"))

    def derive(self, use: str) -> bytes:
        return hmac.digest(self.secret, use.encode(), "sha256")

    def sign(self, text: str) -> str:
        return hmac.digest(self.derive("sign"), text.encode(), "sha256").hex()


def at_hand(home: Path, configured: str | None) -> list[MasterKey]:
    """This machine's keys, the newest first. It may have none."""
    if configured:
        return _parse(configured.encode(errors="replace"), SETTING)
    return read(home / FILE) if (home / FILE).exists() else []


def find(home: Path, configured: str | None, *, may_create: bool) -> list[MasterKey]:
    if keys := at_hand(home, configured):
        return keys
    if not may_create:
        raise StorageError(
            f"The database in {home} is encrypted, and its master key is missing. "
            f"Put your copy of {FILE} back there, or set {SETTING} to the key. No backup holds it."
        )
    make_home(home)
    write(home / FILE, keys := [MasterKey.generate(str(home / FILE))])
    return keys


def read(path: Path) -> list[MasterKey]:
    try:
        with path.open("rb") as file:
            return _parse(file.read(_LONGEST_FILE), str(path))
    except OSError as error:
        raise StorageError(f"Can't read the master key in {path}: {error.strerror}.") from None


def write(path: Path, keys: Sequence[MasterKey]) -> None:
    """Through a link, if it is one, so that a key which is kept on another disk stays there."""
    write_private(path.resolve(), "".join(f"{key.encoded}\n" for key in keys))


def _parse(listed: bytes, source: str) -> list[MasterKey]:
    try:
        secrets = [base64.urlsafe_b64decode(one + b"==") for one in listed.replace(b",", b" ").split()]
    except ValueError:
        secrets = []
    if {len(secret) for secret in secrets} != {32}:
        raise StorageError(
            f"{source} is not a master key: it must be 32 bytes in URL-safe base64. Put the original back, "
            f"or for a new install make one with: {RECIPE}"
        )
    return [MasterKey(secret, source) for secret in dict.fromkeys(secrets)]
