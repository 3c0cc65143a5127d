"""A project to import: project.json, or a zip file with one."""

import io
import json
import zipfile
from zoneinfo import ZoneInfo

from core.errors import Refusal
from core.people import accounts
from core.people.roles import Caller
from core.projects import bundle, files, manifest, outline, projects, transfer
from tests.harness.world import OWNER

LONGEST = 100_000
SOURCE = ["core/projects/*.py"]
EXAMPLES = ["tests/core/projects/test_transfer.py"]
_SEEN = {"says": "Verified", "wording": "Walls done", "note": "A photo", "by": "Ada", "at": "2027-01-01"}
_GOAL = {"title": "Buy paint", "deadline": "2027-03-01", "nextCheck": "2027-02-01T09:00+01:00", "state": "paused"}
_WHOLE = {
    "Name": "Café hall",
    "parent": "House",
    "contract": {
        "outcome": "White",
        "criteria": ["Dry", {"text": "Walls done", "evidence": _SEEN}],
        "constraints": "a",
    },
    "focus": "Tape",
    "focus_set_at": "2027-01-10",
    "notes": ["One\nTwo"],
    "checklist": [{"text": "Tape", "done": "yes"}, "Sand"],
    "goals": [_GOAL, "Borrow a ladder"],
}


def _zipped(how):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in {"hall/project.json": '{"name": "Hall"}', "hall/files/é.txt": "Two coats"}.items():
            archive.writestr(zipfile.ZipInfo(name), text, how)
    return packed.getvalue()


STARTS = [_WHOLE, _zipped(zipfile.ZIP_STORED), _zipped(zipfile.ZIP_DEFLATED)]
FOUND = []


async def prepare(world):
    await world.with_owner()
    await world.tell("new project: House", OWNER)


def check(data, install):
    """What is imported is open, has no verdict, and comes back the same from its own export."""
    owner = Caller(accounts.owner(), accounts.direct_places(accounts.owner())[0])
    now = install.clock.now().astimezone(ZoneInfo("Pacific/Chatham"))
    try:
        project = _imported(owner, data, now)
    except Refusal:
        return
    assert projects.is_live(project)
    assert projects.sheet_of(project).progress.settled == 0
    assert outline.in_full(project, now).encode()
    exported = transfer.gather(project)
    again = transfer.gather(_imported(owner, bundle.pack(*exported).data, now))
    assert json.loads(again[1].manifest) == json.loads(exported[1].manifest)
    assert [one.data for one in again[1].files] == [one.data for one in exported[1].files]


def _imported(owner, data, now):
    """The files' text is not read, as that is for other programs' parsers."""
    directory = bundle.unpack(data)
    read = [files.Read(file, "", "") for file in directory.files]
    return transfer.bring_in(owner, transfer.Parcel(manifest.read(directory.manifest), read, []), now)[0]
