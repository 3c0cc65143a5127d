"""What /metrics shows. It is loaded only if there is a token for it. Each label has a few values, fixed in code."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib.metadata import version

from peewee import PeeweeException
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import generate_latest
from prometheus_client.registry import Collector

from bot.gateway import Gateway
from core import backlog, events
from core.events import Event, Kind
from core.health import ANSWER_WITHIN

_QUICK = (0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)  # seconds
_LATE = (0.25, 1, 5, 30, 60, 300, 900, 3600, 86_400)


class Metrics(Collector):
    """Events are counted as they happen, and the rest is read when it is asked for."""

    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = registry = CollectorRegistry()
        self._readings: list[Metric] = []
        registry.register(self)
        ProcessCollector(registry=registry)

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(name, about, labels, namespace="troth", registry=registry)

        def histogram(name: str, about: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
            return Histogram(name, about, labels, namespace="troth", registry=registry, buckets=buckets)

        self._received = counter("received", "Events stored in the inbox.", "channel")
        self._turns = counter("turns", "Events taken from the inbox.", "channel", "outcome")
        self._turn_time = histogram("turn_seconds", "From arrival to the end of the turn.", _QUICK, "channel")
        self._sends = counter("sends", "Attempts to send a message, or a part of one.", "channel", "outcome")
        self._lateness = histogram("lateness_seconds", "From a reminder's time until it is sent.", _LATE, "channel")
        self._runs = counter("runs", "Runs of tasks and routines that ended.", "outcome")
        self._calls = counter("model_calls", "Calls to a chat model.", "outcome")
        self._call_time = histogram("model_seconds", "The time of a call to a chat model.", _QUICK)
        self._tokens = counter("model_tokens", "Tokens that chat models read and wrote.")

    @contextmanager
    def counting(self) -> Iterator[None]:
        events.listeners.append(self._count)
        try:
            yield
        finally:
            events.listeners.remove(self._count)

    async def read(self, troth: Gateway) -> bytes:
        """If the database is slow to answer, the queues are left out and the rest is shown."""
        problems, queues = await asyncio.gather(troth.health.problems(), _queues(troth))
        self._readings = [*_state(troth, problems), *queues]
        return generate_latest(self._registry)

    def collect(self) -> list[Metric]:
        return self._readings

    def _count(self, event: Event) -> None:
        its = event.fields
        match event.kind:
            case Kind.RECEIVED:
                self._received.labels(its["channel"]).inc()
            case Kind.TURN:
                self._turns.labels(its["channel"], its["outcome"]).inc()
                self._turn_time.labels(its["channel"]).observe(its["waited"] + its["seconds"])
            case Kind.SEND:
                self._sends.labels(its["channel"], its["outcome"]).inc()
                if "late" in its:
                    self._lateness.labels(its["channel"]).observe(its["late"])
            case Kind.RUN:
                self._runs.labels(its["outcome"]).inc()
            case Kind.MODEL:
                self._calls.labels(its["outcome"]).inc()
                self._call_time.observe(its["seconds"])
                self._tokens.inc(its["tokens"])


def _state(troth: Gateway, problems: list[str]) -> list[Metric]:
    build = GaugeMetricFamily("troth_build_info", "The version that is running.", labels=["version"])
    build.add_metric([version("troth")], 1)
    channels = GaugeMetricFamily("troth_channel_up", "Whether a channel has no known fault.", labels=["channel"])
    for name, channel in troth.channels.items():
        channels.add_metric([name], channel.problem is None)
    for title in troth.install.faults:
        channels.add_metric([title.lower()], 0)
    failures = CounterMetricFamily("troth_worker_failures", "Errors that a worker caught.", labels=["worker"])
    busy = GaugeMetricFamily("troth_worker_jobs", "What a worker has in hand.", labels=["worker"])
    stalled = GaugeMetricFamily("troth_worker_stalled_seconds", "How long its queue has not moved.", labels=["worker"])
    for worker in troth.workers:
        failures.add_metric([worker.name], worker.failures)
        busy.add_metric([worker.name], len(worker.running))
        stalled.add_metric([worker.name], troth.health.waited(worker))
    found = GaugeMetricFamily("troth_problems", "How many problems /healthz reports.", len(problems))
    return [build, found, channels, failures, busy, stalled]


async def _queues(troth: Gateway) -> list[Metric]:
    with suppress(TimeoutError, PeeweeException):
        async with asyncio.timeout(ANSWER_WITHIN):
            return await troth.store.run(lambda: _measure(troth.clock.now()), durable=False, beside=True)
    return []


def _measure(now: datetime) -> list[Metric]:
    labels = ["queue", "state"]
    rows = GaugeMetricFamily("troth_queue_rows", f"Rows in a queue, up to {backlog.MOST_COUNTED}.", labels=labels)
    ages = GaugeMetricFamily("troth_queue_oldest_seconds", "The age of the oldest of those rows.", labels=labels)
    for queue, state, count, oldest in backlog.sizes(now):
        rows.add_metric([queue, state], count)
        ages.add_metric([queue, state], (now - (oldest or now)).total_seconds())
    return [rows, ages]
