import json
import subprocess
import sys
from zoneinfo import ZoneInfo

import pytest

from bot.recall import history_file
from core.errors import Refusal
from core.recall import history
from tests.harness import embeddings
from tests.harness.process import Launcher
from tests.harness.world import OWNER

ROWS = [
    {"id": "b", "at": "2026-03-04T10:01:00+00:00", "speaker": "Plumber", "text": "Bleed the radiator \x1b[2J"},
    {"id": "a", "at": "2026-03-04T10:00:00+00:00", "speaker": "Me", "text": "It knocks at night"},
    {"id": "7", "at": "2026-07-04T10:00:00+00:00", "speaker": "Me", "text": "Café trip in the Toyota"},
]
CLEAN = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


async def test_import_and_search_alone_and_beside_a_running_troth(unstarted, tmp_path):
    world, file = unstarted, tmp_path / "history.jsonl"
    await world.add(embeddings.provider)
    troth = Launcher(world.env)
    world.closing.push_async_callback(troth.kill_all)
    file.write_text(CLEAN + '{"at": "2026-07-05", "text": null}')
    assert "Imported 3 of 4 messages. 1 had no text." in await troth.run("import", "history", str(file))

    await world.start()
    await world.with_owner()
    assert "Imported, Me, 4 Jul 2026, close in meaning" in (await world.ask("/recall car", OWNER)).text
    assert "3 were there already" in await troth.run("import", "history", str(file))
    questions = '{"query": "heating"}\n\nnonsense\r\n{"query": "cafe"}'
    answers = [
        json.loads(line) for line in (await troth.run("recall", "--jsonl", typed=questions, status=1)).splitlines()
    ]
    assert [answer["ids"][:1] for answer in answers] == [["b"], [], ["7"]]
    assert "JSON object" in answers[1]["error"]
    output = await troth.run("recall", "what", "did", "the", "plumber", "say", "last", "March")
    assert output.startswith("1. Bleed the radiator [2J\n   Imported, Plumber, 4 Mar 2026")


async def test_messages_that_are_there_already_need_no_room(world, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "MOST_IMPORTED", 3)
    troth, file = Launcher(world.env), tmp_path / "history.jsonl"
    file.write_text(CLEAN.partition("\n")[2])
    await troth.run("import", "history", str(file))
    file.write_text(CLEAN + '{"at": "2026-07-05", "text": "One too many"}')
    assert "holds up to 3 messages, and has 2" in await troth.run("import", "history", str(file), status=1)
    file.write_text(CLEAN)
    assert "Imported 1 of 3 messages" in await troth.run("import", "history", str(file))


def test_nothing_heavy_is_loaded_before_the_first_search():
    heavy = ("numpy", "onnxruntime", "tokenizers", "rapidfuzz", "huggingface_hub")
    script = f"import sys, bot.serve, web.pages.recall; print([name for name in {heavy} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def read(tmp_path, content):
    (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
    return history_file.read(tmp_path / "file", ZoneInfo("UTC"))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("+00:00", "Z").rstrip(),
        CLEAN.replace("+00:00", "").replace("T10", " 10"),
        CLEAN.replace('"7"', "7").replace('"text"', '"Text"'),
        CLEAN.replace("It knocks", r"\u001b[32mIt\u001b[0m knocks\u0000"),
        CLEAN.replace("T10:00:00+00:00", "T15:30:00+05:30"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, content):
    assert [one.id for one in read(tmp_path, CLEAN)] == ["a", "b", "7"]
    assert read(tmp_path, content) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "has no messages"),
        (CLEAN + "[1]", "Line 4 .* not a JSON object"),
        (CLEAN + "[" * 100_000, "not a JSON object"),
        (json.dumps(ROWS, indent=1), "is a JSON array"),
        (CLEAN.replace("}", ",}"), r"Line 1 .* at column 10\d"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ('{"at": "01/02/2026", "text": "x"}', "not an ISO time"),
        ('{"at": "0001-01-01", "text": "x"}', "not an ISO time"),
        ('{"at": "2026-01-02"}', "no “text”"),
        ('{"at": "2026-01-02", "text": ["x"]}', "other than text"),
        (json.dumps({"at": "2026-01-02", "text": "x" * 32_001}), "more than 32,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, words):
    with pytest.raises(Refusal, match=words):
        read(tmp_path, content)
