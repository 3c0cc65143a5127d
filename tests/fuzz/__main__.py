"""Fuzz one of Troth's parsers: `uv run --group fuzz python -m tests.fuzz TARGET --seconds 60`.

First atheris looks for inputs that break a promise. Those that reach new code are kept in `.fuzz/TARGET/`, where the
next run starts from. Then parts of them are swollen to the size limit, to find time that grows faster than the input.
Each kind of finding is printed once. When it has been fixed, add it to its target's `FOUND`.
"""

import argparse
import asyncio
import contextlib
import logging
import multiprocessing
import random
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from tests.fuzz import harvest, inputs, mutation, running

SLOW = 0.1  # seconds, past which an input's time must be in proportion to its size
HANGS = 60  # seconds
_PACKAGES = ["bot", "channels", "core"]
_HOT = {"core.schedule.grammar.engine", "core.schedule.grammar.patterns"}  # which way they go says little of an input


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=running.TARGETS)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    corpus = harvest.ROOT / ".fuzz" / options.target
    corpus.mkdir(parents=True, exist_ok=True)
    processes = multiprocessing.get_context("fork")
    findings = processes.Value("i", 0)
    for phase, share in ((explore, 2 / 3), (swell, 1 / 3)):
        with tempfile.TemporaryDirectory() as scratch:  # libFuzzer ends its process without cleaning up
            child = processes.Process(target=phase, args=(corpus, options.seconds * share, Path(scratch), findings))
            child.start()
            child.join(options.seconds + 5 * HANGS)
            child.kill()
            findings.value += child.exitcode != 0
    print(f"Findings: {findings.value}")
    return min(findings.value, 1)


def explore(corpus, seconds, scratch, findings):
    import atheris

    def mutate_bytes(data, largest):
        return atheris.Mutate(data, largest)  # which is put in place only once the fuzzing begins

    traced = harvest.modules(harvest.source_of(corpus.name))
    others = harvest.modules(f"{package}/**/*.py" for package in _PACKAGES) - traced | _HOT
    with atheris.instrument_imports(include=_PACKAGES, exclude=sorted(others)):
        target = running.load(corpus.name)
    starts = [inputs.swollen(inputs.as_bytes(one), 0) for one in (*target.STARTS, *target.FOUND)]
    for number, data in enumerate(starts):
        (corpus / f"start-{number}").write_bytes(data)
    examples = [*starts, *map(inputs.as_bytes, harvest.examples(target.EXAMPLES))]
    mutator = mutation.Mutator(examples, harvest.words(target.SOURCE), mutate_bytes)
    flags = {"max_total_time": round(seconds) or 1, "timeout": HANGS, "max_len": inputs.LARGEST}
    flags |= {"verbosity": 0, "print_final_stats": 1, "artifact_prefix": f"{corpus}-"}
    arguments = [sys.argv[0], str(corpus), *(f"-{name}={value}" for name, value in flags.items())]
    atheris.Setup(arguments, Bench(target, scratch, findings).seconds_for, custom_mutator=mutator)
    atheris.Fuzz()


def swell(corpus, seconds, scratch, findings):
    """Without atheris, whose tracing would be most of what is timed."""
    target = running.load(corpus.name)
    bench, count = Bench(target, scratch, findings), 0
    examples = [*map(Path.read_bytes, corpus.iterdir()), *map(inputs.as_bytes, harvest.examples(target.EXAMPLES))]
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        data, count = mutation.swelling(random.choice(examples), random), count + 1
        corpus.with_name(f"{corpus.name}-latest").write_bytes(data)  # should it hang
        if bench.seconds_for(data, target.LONGEST) > SLOW:  # or something was loaded, so it is timed again
            whole, quarter = (bench.seconds_for(data, target.LONGEST // part) for part in (1, 4))
            if whole > max(SLOW, 8 * quarter):
                bench.report(inputs.swelling(data), data, f"{whole:.2f} s, but {quarter:.2f} s at a quarter of it")
    print(f"Swollen inputs: {count}", flush=True)
    bench.close()


class Bench:
    def __init__(self, target, scratch, findings):
        tempfile.tempdir = str(scratch)
        warnings.simplefilter("error")
        logging.disable(logging.WARNING)
        self._loop, self._stack = asyncio.Runner(), contextlib.AsyncExitStack()
        self._findings, self._seen = findings, set()
        self._check = self._loop.run(running.checker(target, scratch / "home", self._stack))

    def seconds_for(self, data, size=0):
        began = time.process_time()
        try:
            self._loop.run(self._check(inputs.swollen(data, size)))
        except Exception as error:
            ours = [one for one in traceback.extract_tb(error.__traceback__) if str(harvest.ROOT) in one.filename]
            frames = [one for one in ours if "site-packages" not in one.filename][-3:]
            account = "".join([*traceback.format_list(frames), f"{type(error).__name__}: {str(error)[:500]}"])
            self.report((type(error), frames[-1].filename, frames[-1].lineno), data, account)
        return time.process_time() - began

    def report(self, kind, data, account):
        if kind not in self._seen:
            self._seen.add(kind)
            self._findings.value += 1
            print(f"\nFINDING {inputs.as_literal(data)}\n{account}", flush=True)

    def close(self):
        self._loop.run(self._stack.aclose())


if __name__ == "__main__":
    sys.exit(main())
