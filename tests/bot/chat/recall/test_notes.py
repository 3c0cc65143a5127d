import random
import re

from core.notes import notes
from core.people import accounts
from core.people.roles import Caller
from models.base import database
from models.recall import Note
from tests.harness.forensics import all_that_can_be_recovered
from tests.harness.model import call
from tests.harness.world import GROUP, ONE, TWO
from tests.web.visitor import sign_in


async def test_notes_by_command_words_and_tool(world):
    assert "no notes" in (await world.ask("/notes")).text
    assert (await world.ask("/note Spare key:\nunder the_pot")).text == "Note 1 kept: “Spare key: under the_pot”"
    assert (
        "Note 2 kept: “the garden gate sticks, please”"
        in (await world.ask("make a note that the garden gate sticks, please")).text
    )
    assert "Private note 3" in (await world.ask("private note: garden surprise for June")).text
    await world.tap(await world.ask("note to self: zither"), "Undo")
    world.model.script += [call("note", text="Garden hose is 20 m"), "I've saved that."]
    posts = await world.tell("could you jot the length of my hose somewhere, it's 20 m")
    assert [post.text for post in posts] == ["Note 5 kept: “Garden hose is 20 m”", "I've saved that."]
    assert (await world.ask("note that the oven is broken, and suggest a dinner")).text == "Quite so."
    assert "up to 4,000" in (await world.ask("/note " + "x" * 4_001)).text

    assert "Spare key:\nunder the_pot" in (await world.ask("/notes 1")).text
    assert "no note 1" in (await world.ask("/notes 1", TWO)).text
    assert all("garden" not in post.text for post in await world.tell("/notes", chat=GROUP) if post.chat != ONE)
    listed = await world.ask("show my notes")
    assert "#3 Private" in listed.text
    await world.tap(listed, "Show private")
    assert "surprise" in listed.text
    found = await world.ask("/recall garden")
    assert "surprise" not in found.text
    await world.tap(found, "Include private notes")
    assert "surprise" in found.text

    await world.ask("remind me tomorrow at 9 to water")
    memory = (await world.ask("/memory")).text
    assert re.search(r"(?s)Intentions.+water.+Recent experiences.+hose.+In short.+4 notes.+back to: garden", memory)
    assert "kept for 1 year" in memory
    assert "surprise" not in memory

    await all_that_can_be_recovered(world)
    await world.tap(await world.ask("delete note 3"), "Delete note")
    recovered = await all_that_can_be_recovered(world)
    assert not any(word in recovered for word in ("surprise", "zither"))
    await world.restart()
    assert "verifies: 3 kept, 2 deleted" in (await world.ask("verify my notes")).text


async def test_linked_accounts_share_one_record_and_the_shorter_period(world):
    for user, word in ((ONE, "apple"), (ONE, "banana"), (TWO, "cherry")):
        await world.ask(f"/note fruit: {word}", user)
        await world.ask(f"I ate the {word} fruit", user)
    await world.ask("/recall keep 30 days", TWO)
    for user in (ONE, TWO):
        await world.ask("/recall fruit", user)
    code = re.search(r"LINK-\S+", (await world.ask("/link")).text)[0]
    [question] = [post for post in await world.tell(code, TWO) if "Link" in post.buttons]
    await world.tap(question, "Link")
    assert "verifies: 3 kept, 0 deleted" in (await world.ask("/notes verify", TWO)).text
    answer = (await world.ask("/recall cherry")).text
    assert "fruit: cherry\nNote 3" in answer
    assert re.search(r" 6 messages.* 3 notes", answer)
    await world.jump(days=31)
    assert re.search(r" 0 messages.* 3 notes", (await world.ask("/recall cherry")).text)


TAMPERING = [
    "DELETE FROM note WHERE number = 1",
    "DELETE FROM note WHERE number = 2",  # a gap
    "DELETE FROM note WHERE number = 4",
    "UPDATE note SET content = NULL WHERE number = 3",
    "UPDATE note SET content = (SELECT content FROM note WHERE number = 1) WHERE number = 3",
    "UPDATE note SET number = 9 WHERE number = 4",
    "DELETE FROM note WHERE number = 4; UPDATE notebook SET count = 3, link = (SELECT link FROM note WHERE number = 3)",
]


async def test_the_record_verifies_after_any_use_and_after_no_tampering(world):
    now, chance = world.clock.now(), random.Random(8)

    def story():
        owner = accounts.owner()
        caller = Caller(owner, accounts.direct_places(owner)[0])
        first = [notes.add(caller, f"note {number}", now) for number in range(4)]
        notes.delete(caller, first[1].id)
        for statements in TAMPERING:
            with database.atomic() as undo:
                for statement in statements.split(";"):
                    database.execute_sql(statement)
                assert notes.verify(caller).broken_at, statements
                notes.add(caller, "another", now)
                for entry in notes.latest(caller, 9):
                    notes.delete(caller, entry.id)
                assert notes.verify(caller).broken_at, f"later use hid: {statements}"
                undo.rollback()
        kept, written = [first[0], *first[2:]], 4
        for _ in range(80):
            if kept and chance.random() < 0.5:
                notes.delete(caller, kept.pop(chance.randrange(len(kept))).id)
            else:
                kept.append(notes.add(caller, "more", now))
                written += 1
            verdict = notes.verify(caller)
            assert (verdict.broken_at, verdict.kept, verdict.deleted) == (None, len(kept), written - len(kept))
            assert Note.select().count() <= 2 * len(kept) + 1

    await world.troth.store.run(story)


async def test_the_web_page_is_another_door(world):
    words = "<b>kiln</b> at 1,000°"
    await world.ask("The kiln cracked")
    visitor, other = await sign_in(world), await sign_in(world, TWO)
    page = await (await visitor.get("/notes")).press("Keep it", text=words)
    page = await page.press("Keep it", text="kiln surprise", private=True)
    assert words in page.text
    assert "surprise" not in page.text
    assert "surprise" in (await page.follow("Show private")).text
    assert "verifies: 2 kept" in (await page.press("Verify the record")).notice

    page = await (await visitor.get("/recall")).press("Search", question="kiln")
    assert words in page.read("#results")
    assert "surprise" not in page.text
    assert "kiln" not in str(page.url)
    item = page.soup.select_one("[name=item]")["value"]
    await other.post("/recall", "recall.forget", source="notes", item=item)
    assert "already been deleted" in (await other.post("/notes", "notes.delete", note=item)).problem
    page = await (await page.press("Forget it", near=words)).press("Search", question="kiln", private=True)
    assert words not in page.text
    assert "surprise" in page.text

    page = await page.press("Save", days=0)
    assert "would delete 1" in page.problem
    assert (await page.press("Save", days=0, sure=True)).notice == "No history is kept."
    await world.ask("/pause")
    assert "paused" in (await (await visitor.get("/recall")).press("Search", question="kiln")).problem


async def test_with_no_model_a_bare_note_that_is_kept(unstarted):
    await unstarted.start(MODEL="")
    await unstarted.ask("Note that the boiler code is in the drawer")
    assert "the boiler code is in the drawer" in (await unstarted.ask("/notes")).text
