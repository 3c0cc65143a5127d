"""Shell commands, which the owner has approved word for word."""

import asyncio
import contextlib
import functools
import os
import re
import signal
import sys
import unicodedata
from asyncio.subprocess import DEVNULL, PIPE
from dataclasses import replace

from core.attachments import plain
from core.errors import Refusal, SourceError
from core.watch import conditions
from core.watch.sources import confinement
from core.watch.sources.source import Look, Source
from core.watch.spec import PRESENCE, Reading, Spec, Test

LONGEST = 500
SECONDS = 20.0
MOST_OUTPUT = 64 * 1024
AT_ONCE = 4
_INHERITED = ("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "TZ", "TMPDIR")
_NOT_RUN = (confinement.FAILED, 126, 127)  # the last two are the shell's own


def oddities(command: str) -> list[str]:
    """The characters that could pass for others, by name."""
    return [f"U+{ord(one):04X} {unicodedata.name(one, '')}" for one in dict.fromkeys(command) if not one.isascii()]


async def _read(look: Look) -> Reading:
    async with _slots(asyncio.get_running_loop()):
        status, output, errors = await _run(look)
    if look.spec.test in PRESENCE and not look.spec.pick and status not in _NOT_RUN:
        return Reading(None if status else output, shown=f"exit status {status}")
    # Many commands answer and still exit with a status: `grep -c` prints 0, and `grep` prints nothing.
    if status in _NOT_RUN or (status and not output and (errors or status != 1)):
        said = f": “{conditions.opening(errors)}”" if errors else "."
        raise SourceError(f"The command failed with status {status}{said}")
    return Reading(output)


async def _run(look: Look) -> tuple[int, str, str]:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", "-S", confinement.__file__, look.means.home, str(SECONDS + 2), look.spec.target),
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=PIPE,
        env={name: os.environ[name] for name in _INHERITED if name in os.environ},
        start_new_session=True,
    )
    assert process.stdout is not None
    assert process.stderr is not None
    takers = [asyncio.create_task(_take(stream)) for stream in (process.stdout, process.stderr)]
    try:
        async with asyncio.timeout(SECONDS):
            output, errors = await asyncio.gather(*takers)
            return await process.wait(), output, errors
    except TimeoutError:
        raise SourceError(f"The command ran for more than {SECONDS:g} seconds, so I stopped it.") from None
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # with whatever it left in the background
        for taker in takers:
            taker.cancel()
        await asyncio.gather(*takers, return_exceptions=True)
        process._transport.close()  # type: ignore[attr-defined]  # or `wait` hangs on pipes that a daemon holds
        await process.wait()


async def _take(stream: asyncio.StreamReader) -> str:
    try:
        await stream.readexactly(MOST_OUTPUT + 1)
    except asyncio.IncompleteReadError as ended:
        return plain.tidy(ended.partial.decode(errors="replace"))
    raise SourceError(f"The command printed more than {MOST_OUTPUT // 1024} KB, so I stopped it.")


@functools.lru_cache(maxsize=1)
def _slots(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(AT_ONCE)


def _check(spec: Spec) -> Spec:
    """What is approved must be what is seen, in any chat app. So whatever could hide a part of it is refused."""
    command = spec.target.strip()
    if not 0 < len(command) <= LONGEST:
        raise Refusal(f"A command is from 1 to {LONGEST} characters long. Put a longer one in a script.")
    if hidden := next((one for one in command if not one.isprintable()), None):
        raise Refusal(
            f"That command has a line break or a hidden character (U+{ord(hidden):04X}). Write it on one line."
        )
    if re.search(r"`| {9}", command):
        raise Refusal("A command can't have backticks, or a long run of spaces, which could hide a part. Use $(…).")
    if spec.part or spec.test == Test.HAPPENS:
        raise Refusal("Of a command I can watch its output, or whether it succeeds. A pattern picks out a part.")
    return replace(spec, target=command)


SOURCE = Source("exec", _read, _check, presence=("succeeds", "fails"), for_owner=True, needs_approval=True)
