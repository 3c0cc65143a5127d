"""/web: a one-time link to the web page."""

import threading
from datetime import timedelta

from bot.chat.capability import Capability, misused
from bot.chat.turn import Turn
from core.errors import Refusal
from core.people import roles, sessions
from core.people.roles import Role
from web.front import Front

capability = Capability(sweeps=[sessions.sweep])
served = threading.Event()  # `troth chat` by itself runs no web server
_PAGE = r"(?:web ?(?:page|view|app|interface|ui)|dashboard|memory page|settings page)"
_LOG_OUT = r"(?:log|sign) ?(?:me )?out"


@capability.command(
    "web",
    "Open your memory and settings in a browser",
    usage="/web logout (in every browser)",
    bare=r"(?:log|sign) ?out",
    role=Role.GUEST,
)
def _command(turn: Turn, rest: str) -> None:
    match "".join(rest.lower().split()):
        case "" | "login" | "signin" | "link" | "page":
            send_link(turn)
        case "logout" | "signout":
            _sign_out(turn)
        case _:
            misused(turn, "web")


@capability.phrase(
    rf"(?:(?:open|show|give|send)(?: me)?|where(?:'s| is)|(?:can i (?:get|have|see|open))|i (?:want|need)"
    rf"|(?:how (?:do|can) i )?(?:open|get to|(?:log|sign) (?:me )?(?:in ?to|on to)))"
    rf" (?:(?:a |the |my )?(?:new )?link (?:to|for) )?(?:the |my |your )?{_PAGE}"
    rf"|(?:(?:send|give) me )?(?:a |the |my )?(?:new )?(?:{_PAGE}|web|sign-?in|log-?in) link|(?:the |my )?{_PAGE}"
)
def _by_words(turn: Turn) -> bool:
    """With a link or a file in view, "open the web page" may well mean that one."""
    if turn.said and (turn.said.attachments or (turn.said.quote and "://" in turn.said.quote.text)):
        is_ours = turn.said.quote and turn.install.web_url in turn.said.quote.text
        if not is_ours:
            return False
    send_link(turn)
    return True


@capability.phrase(rf"{_LOG_OUT} (?:everywhere|(?:of|from) (?:the )?(?:{_PAGE}|web|(?:all |every )browsers?))")
def _sign_out(turn: Turn) -> None:
    sessions.end_all(turn.person)
    turn.step_aside().say("You're signed out in every browser, and no earlier link works.")


def send_link(turn: Turn, path: str = "", opening: str = "Here is your link to the web page:") -> None:
    """Send the person a link that signs them in, and then shows the page at `path`."""
    if turn.incoming is None:
        raise Refusal("A link to the web page is sent only when you ask for it, with /web.")
    if not served.is_set():
        raise Refusal("The web page is there only while troth serve runs. Start that, and ask again.")
    turn = turn.step_aside()
    turn.only_looked = True
    front, minutes = Front(turn.install.web_url), sessions.LINK_LASTS // timedelta(minutes=1)
    parts = [
        f"{opening}\n<{front.link(sessions.link(turn.caller, turn.now), path)}>",
        f"It works once, within {minutes} minutes. Don't pass it on: it signs in as you.",
    ]
    if front.is_local:
        remedy = "To reach it from elsewhere, set `TROTH_PUBLIC_URL`."
        parts.append(
            "It opens only on the computer that Troth runs on. "
            + (remedy if roles.is_admin(turn.person) else "From elsewhere, /memory and /settings work here in chat.")
        )
    turn.say("\n\n".join(parts), about=turn.person)
