"""Slack's settings."""

import re
from typing import TYPE_CHECKING

from bot.connectors import Answers, Ask, Connection, Connector, public_url
from bot.settings import SettingError, Settings
from channels.slack.manifest import SCOPES, manifest
from core.clock import Clock, SystemClock

if TYPE_CHECKING:
    from channels.slack.api import Api
    from channels.slack.channel import Access

API_URL = "https://slack.com/api"
HOOK = "/hooks/slack"
WORKSPACE = "workspace"
_ESSENTIAL = ("chat:write", "im:history")
_MOST_LOOKED_UP = 20
_SOME_ADDRESS = "https://YOUR-ADDRESS"
_BOT_TOKEN = "The app's OAuth & Permissions page has it once the app is installed"
_APP_TOKEN = "Make one with the scope connections:write under Basic Information > App-Level Tokens"
_SECRET = "under Basic Information > App Credentials"
_SETTINGS = [f"SLACK_{name}" for name in ("BOT_TOKEN", "APP_TOKEN", "SIGNING_SECRET", "ALLOW", "API_URL")]


def _interview(settings: Settings, ask: Ask) -> Answers:
    uses_http = bool(settings.get("SLACK_SIGNING_SECRET")) and not settings.get("SLACK_APP_TOKEN")
    print("At https://api.slack.com/apps choose Create New App > From a manifest, pick your workspace, and paste:\n")
    print(manifest(settings.web_url + HOOK if uses_http else None))
    print("\nThen choose Install App, which gives you a Bot User OAuth Token.")
    kept = " [unchanged]" if settings.get("SLACK_BOT_TOKEN") else ""
    answers = {"SLACK_BOT_TOKEN": ask(f"Bot token (xoxb-…){kept}: ", secret=True)}
    if not (answers["SLACK_BOT_TOKEN"] or settings.get("SLACK_BOT_TOKEN")):
        return {}
    print(f"Socket Mode needs no public address, only an app-level token. {_APP_TOKEN}.")
    app_token = ask("App-level token (xapp-…), or “http” to have Slack send signed requests instead: ", secret=True)
    wants_http = app_token.lower() == "http" or (uses_http and not app_token)
    answers |= _ask_for_http(settings, ask) if wants_http else {"SLACK_APP_TOKEN": app_token}
    print("You get in with a code that `troth serve` prints. To let others in too, list their member ids (in a")
    print(f"profile: ⋮ > Copy member ID), or say “{WORKSPACE}” for all its full members, or “nobody”.")
    answers["SLACK_ALLOW"] = ask(f"Let in [{settings.get('SLACK_ALLOW') or 'nobody'}]: ")
    changes = {f"TROTH_{name}": value for name, value in answers.items() if value}
    if answers["SLACK_ALLOW"].lower() == "nobody":
        changes["TROTH_SLACK_ALLOW"] = ""
    if wants_http and not uses_http:
        changes["TROTH_SLACK_APP_TOKEN"] = ""
    return changes


def _ask_for_http(settings: Settings, ask: Ask) -> Answers:
    secret = ask(f"Signing secret ({_SECRET}): ", secret=True)
    url = public_url(ask(f"The https:// address at which Slack can reach Troth [{settings.get('PUBLIC_URL')}]: "))
    print("Once `troth serve` is running, put this on the app's App Manifest page, and let Slack verify the address:\n")
    print(manifest((url or settings.get("PUBLIC_URL").rstrip("/") or _SOME_ADDRESS) + HOOK), end="\n\n")
    return {"SLACK_SIGNING_SECRET": secret, "PUBLIC_URL": url}


async def _check(settings: Settings) -> str:
    from channels.slack.api import Api

    access, allow = _access(settings), _allow(settings)
    hook = (settings.url("PUBLIC_URL") or _SOME_ADDRESS) + HOOK
    api = Api(access.bot_token, access.url, SystemClock())
    try:
        _, about = await api.who_am_i()
        lacking = _lacking(about.headers.get("X-OAuth-Scopes"), allow)
        if access.app_token:
            await api.socket_url(access.app_token)
        unknown = [] if "users:read" in lacking else await _unknown(api, sorted(allow - {WORKSPACE}))
    finally:
        await api.close()
    notes = [f"Found @{about['user']} in {about['team']}."]
    if not access.app_token:
        notes.append(f"Slack must send its requests to {hook}. Only those can show that the signing secret is right.")
    if lacking:
        losses = ", ".join(f"{scope} ({SCOPES[scope]})" for scope in lacking)
        notes.append(f"The app lacks {losses}. Add what you want under OAuth & Permissions, and reinstall it.")
    if unknown:
        notes.append(f"Slack doesn't know {', '.join(unknown)} in TROTH_SLACK_ALLOW. Copy the id from their profile.")
    return " ".join(notes)


def _lacking(granted: str | None, allow: frozenset[str]) -> list[str]:
    """The scopes that the app lacks but can do without."""
    lacking = [scope for scope in SCOPES if granted and scope not in re.split(r"[,\s]+", granted)]
    needed = [scope for scope in lacking if scope in _ESSENTIAL or (scope == "users:read" and WORKSPACE in allow)]
    if needed:
        raise SettingError(
            f"The Slack app needs {' and '.join(needed)}. Add that under OAuth & Permissions, and reinstall the app."
        )
    return lacking


async def _unknown(api: "Api", users: list[str]) -> list[str]:
    from channels.slack.api import RefusedError

    unknown = []
    for user in users[:_MOST_LOOKED_UP]:
        try:
            await api.call("users.info", user=user)
        except RefusedError as error:
            if error.code == "user_not_found":
                unknown.append(user)
    return unknown


def _connect(settings: Settings, clock: Clock) -> Connection:
    access, allow = _access(settings), _allow(settings)

    from aiohttp import web

    from bot.chat.face import FACE
    from channels.slack.channel import Slack

    commands = {name: command.addressed for name, command in FACE.commands.items()}
    slack = Slack(access, clock, allow - {WORKSPACE}, commands, admits_insiders=WORKSPACE in allow)
    return Connection(slack, [web.post(HOOK, slack.receiver.from_request)])


def _access(settings: Settings) -> "Access":
    settings.require("SLACK_BOT_TOKEN", _BOT_TOKEN)
    bot_token = _secret(settings, "BOT_TOKEN", r"xoxb-[\w-]+", f"a bot token, which starts with xoxb-. {_BOT_TOKEN}")
    app_token = _secret(settings, "APP_TOKEN", r"xapp-[\w-]+", f"an app-level token (xapp-…). {_APP_TOKEN}")
    secret = _secret(settings, "SIGNING_SECRET", r"(?!xox.-|xapp-)[!-~]+", f"the signing secret, which is {_SECRET}")
    if not (app_token or secret):
        raise SettingError(
            "Slack needs TROTH_SLACK_APP_TOKEN for Socket Mode, or TROTH_SLACK_SIGNING_SECRET for HTTP. "
            "Set one, or run troth setup slack."
        )
    url = settings.url("SLACK_API_URL") or API_URL

    from channels.slack.channel import Access

    return Access(url, bot_token, app_token or None, secret or None)


def _secret(settings: Settings, name: str, shape: str, what: str) -> str:
    given = settings.get(f"SLACK_{name}")
    value = given.strip("\"'`").removeprefix("Bearer ").strip()
    if given and not re.fullmatch(shape, value, re.ASCII):
        raise SettingError(f"TROTH_SLACK_{name} is not {what}.")
    return value


def _allow(settings: Settings) -> frozenset[str]:
    allow = set()
    for entry in re.findall(r"""[^\s,;"'\[\]]+""", settings.get("SLACK_ALLOW")):
        if entry.lower() == WORKSPACE:
            allow.add(WORKSPACE)
        elif user := re.fullmatch(r"(?:<?@|https://\S+/team/)?([UW][A-Z0-9_]+)(?:\|[^>]*)?>?", entry):
            allow.add(user[1])
        else:
            raise SettingError(
                f"TROTH_SLACK_ALLOW holds “{entry}”. It takes “{WORKSPACE}”, or member ids such as U012ABC3DEF "
                "(in a profile: ⋮ > Copy member ID), as names can change hands."
            )
    return frozenset(allow)


CONNECTOR = Connector("Slack", _interview, _check, _connect, _SETTINGS)
