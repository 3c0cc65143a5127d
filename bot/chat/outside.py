"""Reading the web: the model's tools for pages, feeds and search, and the private hosts that the owner allows."""

from collections.abc import Awaitable, Callable

from bot.chat.buttons import UNDO
from bot.chat.capability import Capability, button, misused
from bot.chat.handoff import Deferred
from bot.chat.turn import Turn, first_word
from core.agent.tools import Outside, Result
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.outside import addresses, feeds, pages, search
from core.people import roles
from core.people.roles import Role

capability = Capability()
WEB = capability.kit(
    "web", "read pages and feeds, search", r"https?://|www\.|\b(?:search|look up|google|news|weather|price|rss|feed)"
)
_MOST_ITEMS = 20


@capability.tool("Read a web page, a PDF or a JSON address.", acts=False, kit=WEB, repeatable=True, url="Its address")
def read_page(turn: Turn, url: str) -> Result:
    async def read() -> str:
        return await pages.text_of(await turn.install.fetcher.fetch(url), links=True) or "It has no text."

    turn.exposure.check_address(url)
    raise _reading(url, read)


@capability.tool(
    "Read the latest items of an RSS or Atom feed.", acts=False, kit=WEB, repeatable=True, url="Its address"
)
def read_feed(turn: Turn, url: str) -> Result:
    async def read() -> str:
        feed = await feeds.feed_of(await turn.install.fetcher.fetch(url))
        items = [
            f"- {item.title}{f' ({item.at.astimezone(zone):%Y-%m-%d %H:%M})' if item.at else ''} {item.link}\n"
            f"  {item.summary}"
            for item in feed.items[:_MOST_ITEMS]
        ]
        return "\n".join([feed.title, *(items or ["It has no items."])])

    zone = turn.zone
    turn.exposure.check_address(url)
    raise _reading(url, read)


def _engine(turn: Turn) -> search.Engine | None:
    settings = turn.install.settings
    key = settings.get("BRAVE_API_KEY")
    url = settings.url("SEARCH_URL") or (search.BRAVE if key else None)
    return search.Engine(url, key) if url else None


@capability.tool(
    "Search the web.",
    acts=False,
    kit=WEB,
    repeatable=True,
    applies=lambda turn: any(map(turn.install.settings.get, ("SEARCH_URL", "BRAVE_API_KEY"))),
    query="A few words",
)
def search_web(turn: Turn, query: str) -> Result:
    async def read() -> str:
        assert engine is not None
        hits = await engine.search(turn.install.fetcher, query)
        return "\n".join(f"- {hit.title} {hit.link}\n  {hit.summary}" for hit in hits) or "Nothing was found."

    engine = _engine(turn)
    turn.exposure.check_words(query)
    raise _reading(query, read)


def _reading(about: str, read: Callable[[], Awaitable[str]]) -> Deferred:
    return Deferred(read, lambda _, text: Result(f"{about}\n\n{text}", outside=Outside.PUBLIC))


@capability.command(
    "hosts",
    "Private hosts that I may read",
    usage="/hosts allow nas.local:8080 (or remove)",
    role=Role.OWNER,
    bare=r"(?:allow|remove) \S+",
)
def _command(turn: Turn, rest: str) -> None:
    roles.require_owner(turn.person)
    turn = turn.step_aside()
    match first_word(rest):
        case ("allow" | "add", host) if host:
            _allow(turn, host)
        case ("remove" | "delete" | "block", host) if host:
            _remove(turn, host)
        case ("" | "list", _):
            turn.only_looked = True
            allowed = "".join(f"\n- {escape(one)}" for one in addresses.ALLOWED.get())
            turn.say(
                f"Besides public addresses, I read:{allowed}\n\n/hosts remove HOST takes one off."
                if allowed
                else "I read only public addresses. To allow one on your own network: /hosts allow nas.local:8080"
            )
        case _:
            misused(turn, "hosts")


@capability.phrase(r"allow (?:the )?(?:private )?host (?P<host>\S+)")
def _allow_by_words(turn: Turn, host: str) -> None:
    _command(turn, f"allow {host}")


@capability.action("hosts.allow")
def _allow(turn: Turn, host: str) -> None:
    name = addresses.allow(turn.person, host)
    turn.say(
        f"Allowed **{escape(name)}**. Every member's watches, and pages that they ask me to read, can now reach it.",
        Face(name, [button(UNDO, "hosts.remove", host=name)]),
    )


@capability.action("hosts.remove")
def _remove(turn: Turn, host: str) -> None:
    name = addresses.disallow(turn.person, host)
    turn.say(f"**{escape(name)}** is no longer allowed.", Face(name, [button(UNDO, "hosts.allow", host=name)]))
