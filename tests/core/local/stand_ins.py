"""Fixtures in place of the local extra and of Hugging Face."""

import hashlib
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest
from aiohttp import web

from tests.harness.world import free_port

STAND_IN = Path(__file__).with_name("stand_in")
_COMMIT = "c" * 40


@pytest.fixture
def gguf(tmp_path, monkeypatch):
    """Installs the stand-in library, and gives a way to make model files for it."""
    monkeypatch.syspath_prepend(STAND_IN)
    monkeypatch.setenv("PYTHONPATH", str(STAND_IN))

    def make(answer="", name="model.gguf"):
        (tmp_path / name).write_text(f"GGUF{answer}")
        return tmp_path / name

    return make


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cpp", None)


@asynccontextmanager
async def closing(thing):
    try:
        yield thing
    finally:
        await thing.close()


def children():
    return [child for child in psutil.Process().children() if any("child.py" in word for word in child.cmdline())]


class Hub:
    """One repository, acme/tiny, behind Hugging Face's protocol."""

    def __init__(self):
        self.files = {}
        self.downloads = []

    async def listing(self, _):
        return web.json_response([{"type": "file", "path": name, "size": 1, "oid": "0"} for name in self.files])

    async def file(self, request):
        if (body := self.files.get(request.match_info["name"])) is None:
            return web.Response(status=404, headers={"X-Error-Code": "EntryNotFound"})
        if request.method == "GET":
            self.downloads.append(request.match_info["name"])
        return web.Response(body=body, headers={"X-Repo-Commit": _COMMIT, "ETag": hashlib.sha256(body).hexdigest()})


@pytest.fixture
async def hub(tmp_path):
    """The client reads its settings once, on import, so `env` is for a new process."""
    hub, app, port = Hub(), web.Application(), free_port()
    hub.env = {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(tmp_path / "hf"), "HOME": str(tmp_path)}
    app.add_routes([web.get("/api/models/acme/tiny/tree/main", hub.listing)])
    app.add_routes([web.get("/acme/tiny/resolve/{revision}/{name}", hub.file)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    yield hub
    await runner.cleanup()
