"""Answers `troth recall` and `troth import history`.

Command to Troth                    Troth to command, after any number of {"progress": text}
{"search": text, "private": bool}   {"results": [{"id", "text", "origin"}], "coverage": text}
{"expect": count}                   {}, if there is room to import so many
{"known": [message]}                {"known": count}, of those that are there already
{"import": [message]}               {"added": count}
{"index": true}                     {"fault": text}, empty if all went well

Any of them may be answered with {"refused": text}.
"""

import asyncio

from bot.desk import Desk
from bot.recall import SOCKET
from channels.terminal.wire import Wire
from core.agent.model import Json, ModelError
from core.people import accounts
from core.people.roles import Caller
from core.recall import history, report, searching, words
from core.recall.librarian import Librarian
from core.recall.searching import Meaning

RESULTS = 10
_EXCERPT = 400


class RecallDesk(Desk):
    socket = SOCKET
    failure = "That failed; Troth's log says where. Check the free disk space."

    async def answer(self, asked: Json, connection: Wire) -> Json:
        fetching = asyncio.create_task(self._report_fetching(connection))
        try:
            return await self._answer(asked, connection)
        finally:
            fetching.cancel()

    async def _answer(self, asked: Json, connection: Wire) -> Json:
        if "search" in asked:
            return await self._search(asked["search"], private=asked["private"])
        if "expect" in asked:
            await self.store.run(lambda: history.require_room(_owner(), asked["expect"]), durable=False)
            return {}
        if "known" in asked:
            some = [history.Imported(**one) for one in asked["known"]]
            return {"known": await self.store.run(lambda: history.count_known(_owner(), some), durable=False)}
        if "import" in asked:
            messages = [history.Imported(**one) for one in asked["import"]]
            return {"added": await self.store.run(lambda: history.bring_in(_owner(), messages, self.clock.now()))}
        owner = await self.store.run(lambda: accounts.owner().id, durable=False)
        try:
            await self._librarian.index_all(owner, lambda name, share: connection.send(progress=_doing(name, share)))
        except ModelError as error:
            return {"fault": f"the model for meaning {error}"}
        return {"fault": ""}

    async def _search(self, text: str, *, private: bool) -> Json:
        def begin() -> searching.Request:
            owner = _owner()
            zone = owner.person.zone_or(self._install.default_zone)
            return searching.request(owner, text, self.clock.now(), zone, with_private=private)

        request = await self.store.run(begin, durable=False)
        found = await self._librarian.search(request, waits=True)
        best = found.hits[:RESULTS]
        taken = await self.store.run(lambda: searching.take(_owner(), best, self.clock.now()), durable=False)
        results = [
            {
                "id": item.origin or f"{hit.source}/{hit.id}",
                "text": words.excerpt(item.text, found.sought, _EXCERPT),
                "origin": report.origin(item, hit.why, request.zone),
            }
            for hit, item in taken
        ]
        is_short = found.meaning in (Meaning.BEHIND, Meaning.FAILED)
        return {"results": results, "coverage": report.coverage(found), "is_short": is_short}

    async def _report_fetching(self, connection: Wire) -> None:
        while embedder := self._librarian.embedder:
            await asyncio.sleep(0.2)
            if embedder.fetched is not None:
                connection.send(progress=f"Fetching the model for meaning: {embedder.fetched:.0%}")

    @property
    def _librarian(self) -> Librarian:
        return self._install.crew.of(Librarian)


def _owner() -> Caller:
    owner = accounts.owner()
    return Caller(owner, accounts.direct_places(owner)[0])


def _doing(source: str, share: float) -> str:
    return f"Reading the {source} for meaning: {share:.0%}"
