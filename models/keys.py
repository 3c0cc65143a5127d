"""The keys that seal what people wrote: one per owner and purpose, each wrapped by the master key."""

import hmac
import logging
import os

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from peewee import BlobField, DoesNotExist, OperationalError, Query, TextField

from models.base import Row, new_id
from models.copies import Copies
from models.master_key import MasterKey
from models.prepared import Prepared

log = logging.getLogger(__name__)
INSTALL = "install"  # the owner of keys that belong to no person or chat
DIGESTS = "digests"  # the purpose of the one key that seals nothing, and is never replaced
_VERSION = b"\x01"
_NONCE_BYTES = 12
_MOST_CACHED = 100_000


class Key(Row):
    owner = TextField(index=True)  # a person's id, a chat's id, or INSTALL
    purpose = TextField()
    wrapped = BlobField()


def encrypt(cipher: AESGCM, plain: bytes, context: str) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    return _VERSION + nonce + cipher.encrypt(nonce, plain, _VERSION + context.encode())


def decrypt(cipher: AESGCM, sealed: bytes, context: str) -> bytes:
    """Raises `InvalidTag` for a wrong key, a changed byte, or a value that was sealed for another context."""
    version, nonce, body = sealed[:1], sealed[1 : 1 + _NONCE_BYTES], sealed[1 + _NONCE_BYTES :]
    return cipher.decrypt(nonce, body, version + context.encode())


def cell_context(table: str, column: str, row_id: str) -> str:
    """Binds a value to its cell, so that it cannot be copied into someone else's row and read there."""
    return f"{table}/{column}/{row_id}"


def wrap(master: MasterKey, key_id: str, secret: bytes) -> bytes:
    return encrypt(master.wrapper, secret, key_id)


def unwrap(master: MasterKey, key_id: str, wrapped: bytes) -> bytes:
    return decrypt(master.wrapper, wrapped, key_id)


def fits(master: MasterKey, key_id: str, wrapped: bytes) -> bool:
    try:
        unwrap(master, key_id, wrapped)
    except InvalidTag:
        return False
    return True


class Keyring:
    """Finds, makes and caches keys. Use it inside a transaction."""

    master: MasterKey
    _for_digests: bytes

    def __init__(self) -> None:
        self._ids: dict[tuple[str, str], str] = {}
        self._ciphers: dict[str, AESGCM] = {}
        self._uncommitted = False
        self._sure = (0, 0)  # how many of each were cached at the last commit; dictionaries keep their order

    def unlock(self, master: MasterKey) -> None:
        """In a new database this makes the first key, by which a wrong master key is known later."""
        self.master = master
        self.forget()
        key = _of_scope.first(INSTALL, DIGESTS) or self._make(INSTALL, DIGESTS)
        self._for_digests = unwrap(master, key.id, key.wrapped)

    def check(self) -> None:
        """A process that was cut off while the master key was changed must neither write, nor take rows for damaged."""
        key = _of_scope.first(INSTALL, DIGESTS)
        if key is None or not fits(self.master, key.id, key.wrapped):
            log.error("the database's master key has been changed; restart this process with the new one")
            raise OperationalError("the master key has been changed")

    def committed(self) -> None:
        if len(self._ids) + len(self._ciphers) > _MOST_CACHED:
            self.forget()
        self._uncommitted, self._sure = False, (len(self._ids), len(self._ciphers))

    def rolled_back(self) -> None:
        """Without this, rows could be sealed with a cached key that was never stored."""
        while self._uncommitted and len(self._ids) > self._sure[0]:
            self._ids.popitem()
        while self._uncommitted and len(self._ciphers) > self._sure[1]:
            self._ciphers.popitem()

    def key_for(self, owner: str, purpose: str) -> str:
        """The id of the key that seals new rows of this scope."""
        if (owner, purpose) not in self._ids:
            key = _of_scope.first(owner, purpose) or self._make(owner, purpose)
            self._ids[owner, purpose] = key.id
        return self._ids[owner, purpose]

    def cipher(self, key_id: str) -> AESGCM:
        if key_id not in self._ciphers:
            if (key := Key.by_id(key_id)) is None:
                raise DoesNotExist(f"key {key_id}")
            self._ciphers[key_id] = AESGCM(unwrap(self.master, key_id, key.wrapped))
        return self._ciphers[key_id]

    def digest(self, text: str) -> str:
        """A fingerprint to look a secret up by, of no use to someone who has only the database.

        What it was made from is often gone, so it stays the same when the master key is changed.
        """
        return hmac.digest(self._for_digests, text.encode(), "sha256").hex()

    def hand_over(self, owner: str, heir: str) -> None:
        Key.update(owner=heir).where(Key.owner == owner).execute()
        _copies.outdate()
        self.forget()

    def destroy(self, owner: str, purpose: str | None = None) -> None:
        Key.delete().where(Key.owner == owner, *([Key.purpose == purpose] if purpose else [])).execute()
        _copies.outdate()
        self.forget()

    def forget(self) -> None:
        self._ids.clear()
        self._ciphers.clear()
        self._uncommitted, self._sure = True, (0, 0)

    def _make(self, owner: str, purpose: str) -> Key:
        self._uncommitted = True
        key_id = new_id()
        wrapped = wrap(self.master, key_id, AESGCM.generate_key(256))
        return Key.create(id=key_id, owner=owner, purpose=purpose, wrapped=wrapped)


@Prepared
def _of_scope(owner: str, purpose: str) -> Query:
    return Key.select().where(Key.owner == owner, Key.purpose == purpose).limit(1)


keyring = Keyring()
_copies = Copies("keys", lambda _: keyring.forget())
master_copies = Copies("master key", lambda _: keyring.check())
