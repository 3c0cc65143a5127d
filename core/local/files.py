"""From a model's name to its file. A name is a path, or Hugging Face's `owner/repo` or `owner/repo:file.gguf`.

Downloads go to Hugging Face's own cache, so that other programs share them.
"""

import asyncio
import re
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path
from types import ModuleType

from core.local.errors import NOT_INSTALLED, LocalError

_HUB_NAME = re.compile(r"(?i)(?P<repo>\w[\w.-]{,95}/\w[\w.-]{,95})(?<!\.gguf)(?::(?P<file>\w[\w./-]{,150}))?")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_BEST_FIRST = ("q4_k_m", "q5_k_m", "q8_0", "q4_0")  # the usual trades of size for quality


def find(name: str) -> Path | None:
    """The model's file, or None if it has yet to be downloaded. This never uses the network."""
    if not (named := _on_the_hub(name)):
        return _checked(Path(name))
    hub = _hub()
    if named["file"]:
        cached = hub.try_to_load_from_cache(named["repo"], named["file"])
        return _checked(Path(cached)) if isinstance(cached, str) else None
    snapshots = Path(hub.constants.HF_HUB_CACHE, f"models--{named['repo'].replace('/', '--')}", "snapshots")
    best = _best(map(str, snapshots.rglob("*.gguf")))
    return _checked(Path(best)) if best else None


def fetch(name: str) -> Path:
    """The model's file, downloaded first if need be, with a progress bar on stderr."""
    if found := find(name):
        return found
    hub, (repo, _, file) = _hub(), name.partition(":")
    try:
        chosen = file or _best(hub.list_repo_files(repo))
        downloaded = chosen and hub.hf_hub_download(repo, chosen)
    except Exception as error:  # the client lets its HTTP library's errors through, and has changed libraries
        raise LocalError(f"couldn't be downloaded ({_advice(error)})") from error
    if not downloaded:
        raise LocalError('has no GGUF file in its repository (look for one whose name ends in "-GGUF")')
    return _checked(Path(downloaded))


def start_fetching(name: str) -> asyncio.Future[Path]:
    """A download can't be interrupted, and the loop's own threads would hold up Troth's exit until it ended."""
    outcome: Future[Path] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(fetch(name))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="download", daemon=True).start()
    return asyncio.wrap_future(outcome)


def _on_the_hub(name: str) -> re.Match[str] | None:
    named = _HUB_NAME.fullmatch(name)
    return named if named and not Path(name).exists() else None


def _hub() -> ModuleType:
    try:
        import huggingface_hub.constants
    except ImportError:
        raise LocalError(NOT_INSTALLED) from None
    hub: ModuleType = huggingface_hub
    return hub


def _best(files: Iterable[str]) -> str | None:
    def rank(file: str) -> tuple[list[bool], str]:
        return [kind not in Path(file).name.lower() for kind in _BEST_FIRST], file

    whole = (file for file in files if file.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(file))
    return min(whole, key=rank, default=None)


def _checked(path: Path) -> Path:
    try:
        path = path.expanduser().absolute()
        if not path.is_file():
            raise FileNotFoundError
        with path.open("rb") as file:
            magic = file.read(4)
    except PermissionError:
        raise LocalError("can't be read (check the file's permissions)") from None
    except (OSError, RuntimeError, ValueError):
        raise LocalError("wasn't found (give the path of a .gguf file, or a name such as owner/repo)") from None
    if magic != b"GGUF":
        raise LocalError("isn't a GGUF file (get the model's GGUF build)")
    return path


def _advice(error: Exception) -> str:
    if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
        return "Hugging Face has no such model, or it needs a login: check the name, or set HF_TOKEN"
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.strerror}: set HF_HOME to a folder with room for it"
    return "check the name, the connection to huggingface.co and the free disk space, then try again"
