"""Groups that Troth was once used in."""

from datetime import datetime, timedelta

from peewee import fn

from core.delivery import chats
from core.people import guests
from core.sweeper import WITH_KEYS, hourly, some
from models.people import Chat

KEPT = timedelta(days=365)  # after a member last spoke to Troth there


@hourly
def sweep(now: datetime) -> None:
    """Forget a silent group's address and keys, once nothing is set, queued or kept there."""
    unused = [~fn.EXISTS(table.select().where(column == Chat.id)) for column, table in Chat._meta.backrefs.items()]
    staff = guests.staff_chat()
    silent = Chat.select().where(Chat.is_group, Chat.heard_at < now - KEPT, Chat.id != (staff.chat.id if staff else ""))
    for chat in some(silent.where(*unused), WITH_KEYS):
        chats.erase(chat)
