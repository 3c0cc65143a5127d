"""The `troth serve` processes, each started again when it ends, as a service manager would."""

import asyncio
import contextlib
import multiprocessing
import re
import resource
import signal
import time
from multiprocessing import forkserver

from tests.campaign import launcher

_FORKS = multiprocessing.get_context("forkserver")
_SERVING = re.compile(r"health at (\S+)/healthz")
_COMPLAINT = re.compile(r"\S+ (WARNING|ERROR) |troth: ")
_NO_STORAGE = re.compile(r"^troth: Can't (open|make this process's|write to)", re.MULTILINE)


def preload():
    """Begin to load Troth, in the background. A fresh interpreter would spend seconds on that after every kill."""
    forkserver.set_forkserver_preload(["tests.campaign.preloaded"])
    forkserver.ensure_running()


class Worker:
    def __init__(self, name, env, clocks, record):
        self.name, self.env = name, env
        self.url = None  # while it is serving
        self.start_up = 0.5  # seconds that its latest start took
        self.longest_file = None
        self._clocks, self._record = clocks, record
        self._process = None
        self._is_doomed = False

    async def keep_running(self):
        while True:
            output = await self._run()
            if self._process.exitcode == -signal.SIGKILL and self._is_doomed:
                continue
            if not _NO_STORAGE.search(output):
                self._record.mishaps.append(
                    f"{self.name} ended with status {self._process.exitcode}:\n{output[-2000:]}"
                )
            await asyncio.sleep(0.2)

    @property
    def is_alive(self):
        return self._process is not None and self._process.is_alive() and not self._is_doomed

    def kill(self):
        self.url, self._is_doomed = None, True
        self._process.kill()

    def limit_files(self, size):
        """As near to a full disk as one gets without root: a write past this many bytes fails. None lifts that."""
        self.longest_file = size
        if self.is_alive:
            with contextlib.suppress(ProcessLookupError):
                _, hard = resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE)
                resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (hard if size is None else size, hard))

    async def _run(self):
        ours, theirs = _FORKS.Pipe(duplex=False)
        process = _FORKS.Process(target=launcher.serve, args=(self.env, self._clocks, theirs), daemon=True)
        with theirs:
            process.start()
        self._process, self._is_doomed = process, False
        self.limit_files(self.longest_file)
        lines, output, began = asyncio.StreamReader(), [], time.monotonic()
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), ours)
        try:
            async for line in lines:
                output.append(line.decode())
                self._record.log(self.name, output[-1].rstrip())
                self._record.complaints += bool(_COMPLAINT.match(output[-1]))
                if (serving := _SERVING.search(output[-1])) and not self._is_doomed:
                    self.url, self.start_up = serving[1], time.monotonic() - began
        except BaseException:
            process.kill()
            raise
        finally:
            self.url = None
            pipe.close()
            process.join()
        return "".join(output)
