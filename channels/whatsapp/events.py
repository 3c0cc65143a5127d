"""From Twilio's forms to Troth's events. What is found in its log is stored as the form that it would have posted."""

import asyncio
import hashlib
import json
import logging
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from channels.pasted import unmarked
from channels.whatsapp import codes
from channels.whatsapp.api import PREFIX, SANDBOX, Api
from core.delivery.channel import Port
from core.delivery.errors import RejectedError, SendError
from core.delivery.messages import (
    FILE,
    PHOTO,
    VOICE,
    Address,
    Arrival,
    Attachment,
    Author,
    Event,
    Fate,
    Incoming,
    Opted,
    Quote,
    Report,
    Said,
    Sent,
    Tapped,
    clean,
)

log = logging.getLogger(__name__)
CHANNEL = "whatsapp"
OPT_OUT = ("stop", "stopall", "unsubscribe")
OPT_IN = ("start", "unstop")
DELIVERED = ("delivered", "read")
FAILED = ("failed", "undelivered", "canceled")
FROM_LOG = "TrothFromLog"  # a field of Troth's own. The log has a tap only as its label
_INBOUND = ("", "received", "receiving")
_SID = re.compile(r"[\w-]{1,64}", re.ASCII)
_JOIN = re.compile(r"join [a-z]+-[a-z]+")
_KINDS = {"image": PHOTO, "audio": VOICE, "video": "video"}
_QUOTE_TIMEOUT = 5

Form = Mapping[str, str]


def arrival(form: Form, query: Form, at: datetime) -> Arrival:
    """Raises `ValueError` for a form that is about no message."""
    sid, status = _sid(form), _status(form)
    if not _SID.fullmatch(sid):
        raise ValueError("The form has no MessageSid.")
    payload = json.dumps({"form": form, "query": query, "at": at.timestamp()}).encode()
    if status in _INBOUND:
        return Arrival(sid, _digest(form.get("From", "")), None, payload)
    # News of a message has a lane of its own, so that it never waits behind a slow answer.
    news = _digest(json.dumps([status, sorted(query.items())]))
    return Arrival(f"{sid}:{news}", _digest(query.get("message", sid)), None, payload)


def status_query(message: str, part: int, sent: Sent) -> dict[str, str]:
    """What a status callback must carry to stand in for the answer to a send."""
    flags = {"last": sent.is_last, "excerpt": sent.is_excerpt, "relayed": sent.fate is Fate.RELAYED}
    return {"message": message, "part": str(part)} | {name: "1" for name, is_set in flags.items() if is_set}


async def read(api: Api, port: Port, payload: bytes, received_at: datetime) -> Event | None:
    stored = json.loads(payload)
    form = {name: clean(value) for name, value in stored["form"].items()}
    if _status(form) not in _INBOUND:
        return await _report(port, form, stored["query"])
    if not form.get("From", "").startswith(PREFIX) or form.get("To", PREFIX + api.sender) != PREFIX + api.sender:
        log.warning("message %s is not a WhatsApp message to TROTH_WHATSAPP_FROM, and is ignored", _sid(form))
        return None
    if form.get("MessageType") == "reaction":
        return None
    who = form["From"].removeprefix(PREFIX)
    author = Author(
        who, form.get("ProfileName") or who, who, form.get("ExternalUserId", "").removeprefix(PREFIX) or None
    )
    content = _opted(api, form) or _tapped(form) or await _said(api, form)
    ref = (isinstance(content, Tapped) and form.get("OriginalRepliedMessageSid")) or _sid(form)
    sent_at = min(datetime.fromtimestamp(stored["at"], UTC), received_at)
    return Incoming(Address(CHANNEL, who), author, ref, sent_at, content)


async def _report(port: Port, form: Form, query: Form) -> Report | None:
    sid, status, code = _sid(form), _status(form), form.get("ErrorCode", "")
    if "message" not in query:  # it came by the callback address that is set for the whole sender
        part = next((one for one in await port.unconfirmed(CHANNEL) if one.ref == sid), None)
        if part is None:
            return None
        query = status_query(part.message, part.part, Sent(sid))
    error = codes.of_failure(int(code) if code.isdecimal() else None) if status in FAILED else None
    fate = Fate.RELAYED if "relayed" in query else Fate.DELIVERED if status in DELIVERED else Fate.ACCEPTED
    return Report(query["message"], int(query["part"]), Sent(sid, "last" in query, fate, "excerpt" in query), error)


def _opted(api: Api, form: Form) -> Opted | None:
    if (kind := form.get("OptOutType", "").upper()) in ("STOP", "START"):
        return Opted(out=kind == "STOP")
    if form.get("ButtonPayload") or _is_forwarded(form):
        return None
    word = unmarked(form.get("Body", "")).strip().rstrip(".!").lower()
    if word in OPT_OUT + OPT_IN:
        return Opted(out=word in OPT_OUT)
    # The sandbox keeps this message from the webhook, but not from the log. It is the way back in after three days.
    return Opted(out=False) if api.sender == SANDBOX and _JOIN.fullmatch(word) else None


def _tapped(form: Form) -> Tapped | None:
    return Tapped(form["ButtonPayload"]) if form.get("ButtonPayload") else None


async def _said(api: Api, form: Form) -> Said:
    text, attachments = form.get("ButtonText") or unmarked(form.get("Body", "")), await _attachments(api, form)
    if attachments and attachments[0].kind == FILE and _is_name_of(attachments[0], text):
        text, attachments[0] = "", replace(attachments[0], name=text)
    replied = form.get("OriginalRepliedMessageSid", "")
    quote = Quote(replied, await _text_of(api, replied)) if _SID.fullmatch(replied) else None
    return Said(text, quote, _is_forwarded(form), tuple(attachments), may_be_tap=FROM_LOG in form)


async def _attachments(api: Api, form: Form) -> list[Attachment]:
    if "Latitude" in form:
        return [Attachment("location")]
    media = [(form[f"MediaUrl{n}"], form.get(f"MediaContentType{n}", "")) for n in range(10) if f"MediaUrl{n}" in form]
    if not media and form.get("NumMedia", "0") not in ("", "0"):
        try:
            media = await api.media_of(_sid(form))
        except RejectedError:
            return [Attachment("attachment")]
    return [Attachment(_kind(form, kind or ""), "", kind or "", load=partial(api.download, url)) for url, kind in media]


def _kind(form: Form, media_type: str) -> str:
    if form.get("MessageType") == "sticker":
        return "sticker"
    return "contact" if "vcard" in media_type else _KINDS.get(media_type.partition("/")[0], FILE)


def _is_name_of(attachment: Attachment, text: str) -> bool:
    """A document without a caption has its file name in the caption's place."""
    return len(text.split()) == 1 and mimetypes.guess_type(text)[0] == attachment.media_type


async def _text_of(api: Api, sid: str) -> str:
    try:
        async with asyncio.timeout(_QUOTE_TIMEOUT):
            return clean((await api.fetch(sid)).body)
    except (SendError, TimeoutError):
        return ""


def _is_forwarded(form: Form) -> bool:
    return "true" in (form.get("Forwarded", "").lower(), form.get("FrequentlyForwarded", "").lower())


def _sid(form: Form) -> str:
    return form.get("MessageSid") or form.get("SmsSid", "")


def _status(form: Form) -> str:
    return (form.get("MessageStatus") or form.get("SmsStatus", "")).lower()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
