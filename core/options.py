"""Settings that an admin changes in chat. They are read each time, so a change needs no restart."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from peewee import Query

from core.people import roles
from models.keys import INSTALL, keyring
from models.options import Option
from models.people import Person
from models.prepared import Prepared

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    default: T  # anything that JSON can hold

    def get(self) -> T:
        option = _named.first(self.name)
        value: T = self.default if option is None else option.value[0]
        return value

    def set(self, admin: Person, value: T) -> None:
        roles.require_admin(admin)
        Option.delete().where(Option.id == self.name).execute()
        Option.create(id=self.name, key=keyring.key_for(INSTALL, "options"), value=[value])  # boxed, as it may be None


@Prepared
def _named(name: str) -> Query:
    return Option.select().where(Option.id == name)
