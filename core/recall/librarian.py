"""Carries out searches, and makes the vectors that are missing. Until the first search it loads nothing."""

import asyncio
import importlib
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakValueDictionary

from core.agent.model import ModelError
from core.clock import Clock
from core.errors import Refusal
from core.poller import Poller
from core.recall import choices, sources, strength, vectors
from core.recall.cache import cache
from core.recall.meaning import Embedder, Model
from core.recall.searching import Found, Meaning, Request
from core.recall.sources import Item, Source
from core.store import Store, Topic, announce
from models.people import Person
from models.recall import Recollection

if TYPE_CHECKING:
    from core.recall.index import Index

log = logging.getLogger(__name__)
T = TypeVar("T")
PATIENCE = 10.0  # seconds that a search in chat waits for the model, before it goes by words alone
BATCH = 16  # texts at a time, so that a question never waits long behind them
_CLAIM = timedelta(minutes=1)
_AFTER_A_FAULT = timedelta(minutes=10)

Progress = Callable[[str, float], None]  # what is being done, and how much of it is


class Librarian(Poller[Recollection, str]):
    topic = Topic.RECALL
    table = Recollection
    width = 4

    def __init__(self, store: Store, clock: Clock, embedder: Embedder | None) -> None:
        super().__init__(store, clock)
        self.embedder = embedder
        self._thread = ThreadPoolExecutor(1, "recall")  # the only one that touches an index
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._watched: dict[str, Progress] = {}  # those whose catching up someone is waiting for

    async def search(self, request: Request, *, waits: bool = False) -> Found:
        """With `waits`, for however long the model takes to be fetched."""
        person_id, patience = request.person_id, None if waits else PATIENCE
        try:
            model, found = await self._model_for(person_id, patience)
        except ModelError as error:
            model, found = None, Found(Meaning.FAILED, fault=str(error))
        indexes = {name: await self._index(person_id, source, model) for name, source in sources.ALL.items()}
        question = await self._aside(
            lambda: _heavy("question").read(
                request.text, request.now.astimezone(request.zone).date(), list(indexes.values())
            )
        )
        vector = None
        if self.embedder and model:
            try:
                async with asyncio.timeout(patience):
                    vector = (await self.embedder.embed(model, [question.gist]))[0] if question.gist else None
                    await self._top_up(person_id, indexes)
            except (ModelError, TimeoutError) as error:
                found = Found(Meaning.FAILED, fault=str(error) or "took too long to answer")
        found.hits = await self._aside(lambda: _heavy("ranking").rank(request, question, vector, indexes))
        found.covered, found.sought = {name: len(index) for name, index in indexes.items()}, question.sought
        found.has_private = any(index.has_private for index in indexes.values())
        lacking = await self._aside(lambda: sum(len(index.lacking()) for index in indexes.values()))
        if found.meaning is Meaning.ON and lacking:
            found.meaning, found.progress = Meaning.BEHIND, 1 - lacking / sum(found.covered.values())
        if found.meaning in (Meaning.BEHIND, Meaning.FETCHING):
            await self._come_back(person_id, timedelta(0))
        return found

    async def index_all(self, person_id: str, report: Progress) -> None:
        """Return once every item has its vector, if the person may have any. After a crash, the worker goes on."""
        self._watched[person_id] = report
        try:
            await self._come_back(person_id, _CLAIM)
            await self._catch_up(person_id)
            await self._come_back(person_id, None)
        finally:
            self._watched.pop(person_id, None)

    async def _catch_up(self, person_id: str) -> None:
        for source in sources.ALL.values():
            is_whole = False
            while not is_whole:
                model, _ = await self._model_for(person_id, None)
                if model is None:
                    return
                index = await self._index(person_id, source, model)
                places = await self._aside(index.lacking)
                for start in range(0, len(places), BATCH):
                    if report := self._watched.get(person_id):
                        report(source.name, 1 - (len(places) - start) / len(index))
                    if not await self._embed(person_id, source, index, places[start : start + BATCH]):
                        break
                else:
                    is_whole = True

    def begin(self, row: Recollection, now: datetime) -> str | None:
        row.change(next_at=now + _CLAIM)
        return None if row.person_id in self._watched else row.person_id

    async def work(self, job: str) -> None:
        with suppress(Refusal):  # they have paused, or left
            try:
                await self._catch_up(job)
            except ModelError as error:
                log.warning("the embedding model %s", error)
                await self._come_back(job, _AFTER_A_FAULT if error.passing else None)
                return
        await self._come_back(job, None)

    async def abandon(self) -> None:
        await super().abandon()
        if self.embedder:
            await self.embedder.close()
        self._thread.shutdown(wait=False, cancel_futures=True)
        cache.drop()

    async def _model_for(self, person_id: str, patience: float | None) -> tuple[Model | None, Found]:
        if (embedder := self.embedder) is None:
            return None, Found(Meaning.OFF)
        if provider := embedder.provider:
            answer = await self.store.run(lambda: choices.answer_to(_person(person_id), provider), durable=False)
            if not answer:
                return None, Found(Meaning.UNASKED if answer is None else Meaning.DECLINED)
        model = await embedder.ready(patience)
        return model, Found(Meaning.ON) if model else Found(Meaning.FETCHING, embedder.fetched or 0)

    async def _index(self, person_id: str, source: Source, model: Model | None) -> "Index":
        """Brought up to date a page at a time, so that others' transactions pass between."""

        def read(after: int) -> tuple[Sequence[Item], dict[str, bytes], int]:
            items, read_to = source.page(_person(person_id), after, self.clock.now())
            texts = {item.id: item.text for item in items}
            return items, vectors.of(person_id, source.name, model.name, texts) if model else {}, read_to

        async with self._locks.setdefault(person_id, asyncio.Lock()):
            index = cache.get(person_id, source.name)
            if index is None or (model and index.model != model):
                index = await self._aside(lambda: _heavy("index").Index(model))
                assert index is not None
            if source.is_cached:
                cache.hold(person_id, source.name, index, self.clock.now())
            model = index.model
            while (page := await self.store.run(lambda: read(index.read_to), durable=False))[0]:
                await self._aside(lambda: index.add(*page))
            if source.is_cached:
                cache.hold(person_id, source.name, index, self.clock.now())
                cache.trim()
            return index

    async def _top_up(self, person_id: str, indexes: dict[str, "Index"]) -> None:
        """What was said since the last search is what is most often asked for."""
        for name, index in indexes.items():
            if places := (await self._aside(index.lacking))[:BATCH]:
                await self._embed(person_id, sources.ALL[name], index, places)

    async def _embed(self, person_id: str, source: Source, index: "Index", places: Sequence[int]) -> bool:
        """False if the index is out of date. An item may go while the model works, and must then leave no vector."""
        embedder, model, ids = self.embedder, index.model, {index.ids[place]: place for place in places}
        assert embedder is not None
        assert model is not None

        def read() -> dict[str, str]:
            person = _person(person_id)
            if embedder.provider and not choices.answer_to(person, embedder.provider):
                raise Refusal("You have just turned search by meaning off, so I stopped.")
            items = source.some(person, ids, self.clock.now())
            return {one.id: one.text for one in items if not (model.is_remote and (one.private or one.sensitive))}

        def keep() -> None:
            for item_id, text in read().items() & texts.items():
                vectors.keep(person_id, source.name, model.name, item_id, text, made[item_id])

        texts = await self.store.run(read, durable=False)
        made = dict(zip(texts, await embedder.embed(model, list(texts.values())), strict=True))
        await self.store.run(keep, durable=False)
        await self._aside(lambda: index.set_vectors({ids[item_id]: vector for item_id, vector in made.items()}))
        return not index.is_stale

    async def _come_back(self, person_id: str, after: timedelta | None) -> None:
        def note() -> None:
            if after is None:
                Recollection.update(next_at=None).where(Recollection.person == person_id).execute()
            else:
                strength.row_of(_person(person_id)).change(next_at=self.clock.now() + after)
                announce(Topic.RECALL)

        await self.store.run(note, durable=False)

    async def _aside(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def _person(person_id: str) -> Person:
    person = Person.by_id(person_id)
    if person is None or not choices.is_remembering(person):
        raise Refusal("Remembering has just been paused, so I stopped.")
    return person


def _heavy(name: str) -> ModuleType:
    return importlib.import_module(f"core.recall.{name}")
