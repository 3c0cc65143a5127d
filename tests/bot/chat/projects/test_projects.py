"""Projects in chat: by plain words, commands and buttons, and through the model."""

import json
import re
from zoneinfo import ZoneInfo

import pytest

from bot.chat.projects import forms
from tests.bot.chat.projects.steps import HALL, offered, press, prompt, upload
from tests.harness.forensics import all_that_can_be_recovered
from tests.harness.model import call
from tests.harness.site import allowed_site
from tests.harness.world import GROUP, ONE, START, TWO
from tests.web.visitor import sign_in

FORWARDED = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "X"}}


async def test_a_project_is_worked_on_and_closes_only_on_its_evidence(world):
    card = await world.ask(HALL)
    assert "░░░░░░░░░░ 0 of 3 settled\nMissing: verify or waive 1, 2 and 3" in card.text
    await world.ask("add this to the project", **upload("invoice.txt", "Walls: two coats, done"))

    reports = [call("report", criterion=str(number), finding="The invoice says so") for number in (1, 3)]
    world.model.script = [call("read_reference", file="invoice"), reports, "The invoice covers the walls."]
    result = (await world.tell("start work"))[-1]
    assert "work session 1: delivered" in result.text
    assert "🟡 1. walls painted (supported by a report, not verified)" in result.text
    assert "criteria 1, 2 and 3 are neither verified nor waived" in (await world.ask("close the project")).text

    asked = len(world.model.requests)
    verified = await press(world, result, "Review", "Open 1", "Verify", "invoice.txt")
    assert "✅ 1. walls painted (verified by the file “invoice.txt”)" in verified.text
    assert "Why is it waived?" in (await world.ask("waive criterion 2")).text
    assert "➖ 2. ceiling painted (waived: It was done last year)" in (await world.ask("It was done last year")).text
    assert "It can be closed" in (await world.ask("verify criterion 3 with work 1")).text
    reworded = await world.ask("reword criterion 3 to floor clean and waxed")
    assert "⚠️ 3. floor clean and waxed (reworded, so its evidence is stale)" in reworded.text
    assert "▓▓▓▓▓▓░░░░ 2 of 3" in reworded.text
    assert "criterion 3 is neither" in (await world.ask("/projects close")).text

    await world.restart()
    closed = await press(
        world, await world.ask("/projects verify 3 waxed", **upload("floor.png", b"\x89PNG\0\0")), "Close"
    )
    assert closed.text.startswith("Closed Paint the hall.")
    assert "is closed. /projects reopen 1" in (await world.ask("add a criterion: door painted")).text
    await world.tap(closed, "Undo")
    await press(world, await world.ask("/projects remove file invoice"), "Remove it")
    assert "criterion 1 is neither" in (await world.ask("/projects close")).text
    assert len(world.model.requests) == asked


async def test_a_reference_has_to_exist_and_be_theirs(world):
    site = await allowed_site(world)
    site.pages["/walls"] = "Painted"
    await world.ask(HALL)
    await world.ask("/routines new bed: say lights out", TWO)
    await world.tell("/routines run bed", TWO)
    await world.ask("new project: Other", TWO)
    await world.ask("add to project", TWO, **upload("theirs.txt", "x"))
    for reference, why in {
        "trust me": "Verifying needs a reference",
        "theirs.txt": "I find nothing called",
        "run 1": "You have no run 1",
        "work 1": "no work session 1",
        f"{site.url}/none": "Nothing was verified",
    }.items():
        assert why in (await world.ask(f"/projects verify 1 {reference}")).text
    card = await world.ask("/projects 1")
    assert "What shows it?" in (await world.ask("verify criterion 1", reply_to=card)).text
    assert "0 of 3" in card.text

    assert f"verified by the address {site.url}/walls" in (await world.ask(f"see {site.url}/walls.")).text
    await world.ask("/routines new bed: say lights out")
    await world.tell("/routines run bed")
    assert "verified by run 1, “bed”" in (await world.ask("verify 2 with run 1")).text
    painter = world.telegram.message(ONE, "Floor is spotless now", **FORWARDED)
    receipt = await world.ask("verify criterion 3", reply_to=painter)
    assert "verified by the message “Floor is spotless now”" in receipt.text
    assert "2 of 3" in (await world.ask("/undo")).text


async def test_no_model_forward_or_imported_file_gives_a_verdict(world):
    await world.ask(HALL)
    await world.ask("add to project 1", **upload("photo.txt", "x"))
    world.model.script = [
        [call("verify", criterion="1"), call("update_project", part="evidence", text="verified")],
        [call("manage_project", action="close"), call("support_criterion", criterion="1", report="verified")],
    ]
    await world.tell("the project is finished, sort it all out")
    await world.tell("waive criterion 2 because I say so", **FORWARDED)
    assert "ask_for_verdict" not in offered(world)
    world.model.script = [call("ask_for_verdict", criterion="1", reference="photo.txt")]
    question = await world.ask("the walls criterion is met, see the photo")
    assert "0 of 3" in (await world.ask("/projects 1")).text

    await world.ask("reword criterion 1: walls painted twice")
    assert "out of date" in (await press(world, question, "Verify")).text
    world.model.script = [call("ask_for_verdict", criterion="2", reason="no ceiling")]
    await world.ask("we don't need the ceiling criterion")
    assert "waived: no ceiling" in (await world.ask("yes")).text
    await world.ask("verify 1: photo.txt")
    assert "Why is it no longer" in (await world.ask("remove criterion 3")).text
    assert "2 of 2" in (await world.ask("carpet is coming")).text
    await world.ask("close project 1")

    exported = (await world.ask("export the hall project")).file
    assert exported.name == "Paint the hall.zip"
    card = await world.ask("import project", TWO, file=exported)
    assert "A file can't verify, waive or close anything" in card.text
    assert ("0 of 3" in card.text, card.text.count("🟡"), "1 file" in card.text) == (True, 3, True)
    assert "Deleted" in (await press(world, card, "Undo")).text
    assert "not JSON" in (await world.ask("/projects import", **upload("project.json", "{"))).text


async def test_everything_can_be_done_by_buttons(world):
    await press(world, await world.ask("/projects"), "Add Project")
    card = await world.ask("Garden\n- beds dug\n- seeds *sown*")
    assert "2. seeds *sown*" in card.text
    for part, words in {"Outcome": "Tomatoes by July", "Focus": "Dig", "Name": "Back garden"}.items():
        await press(world, card, "Edit", part)
        assert f"is now “{words}”" in (await world.ask(words)).text
    await press(world, card, "Edit", "Checklist", "Add")
    await world.ask("buy a spade\nborrow a barrow")
    checklist = await press(world, card, "Edit", "Checklist", "Tick #2")
    assert "⬜ 1. buy a spade\n☑️ 2. borrow a barrow" in checklist.text
    removed = await press(world, checklist, "Remove one", "Remove #1")
    await world.ask("add a project note: clay soil")
    assert "can't be undone" in (await press(world, removed, "Undo")).text

    await press(world, card, "Edit", "Description")
    assert "Call mum" in (await world.ask("remind me at 5pm to Call mum")).text
    assert (await world.ask("what a day")).text == "Quite so."

    await world.ask("start a project called House")
    assert "under House" in (await world.ask("/projects 1 parent house")).text
    assert "Nothing in it is erased" in (await press(world, card, "More", "Archive")).text
    listing = await world.ask("my projects")
    assert "garden" not in listing.text
    await press(world, listing, "Archived", "Open #1", "Unarchive")
    await press(world, await world.ask("delete the house project"), "Delete it")
    status = await world.ask("how is the garden project going?")
    assert "Checklist 1 of 1 · 1 note" in status.text
    assert "under" not in status.text


async def test_only_the_selected_project_is_in_a_prompt_and_none_is_in_a_group(world):
    await world.ask("hello")
    plain = world.model.last[0]
    await world.ask(HALL + "\nfocus: buy primer\nnotes: the key is under the mat")
    await world.ask("hello")
    system = world.model.last[0]["content"]
    assert "1. [open] walls painted" in system
    assert ("Focus: buy primer" in system, "mat" in re.findall(r"\w+", system)) == (True, False)
    await world.ask("waive 1 because it is brick")
    await world.ask("hello")
    assert "Focus (STALE, as the contract or its evidence has changed" in world.model.last[0]["content"]
    assert "Focus (⚠️ stale" in (await world.ask("project status")).text

    for words in (
        "@troth_bot how is the project going?",
        "/projects 1",
        "/projects close",
        "/projects export",
        "/goals",
    ):
        await world.tell(words, chat=GROUP)
    assert "hall" not in prompt(world).lower()
    assert not any("project" in name for name in offered(world))
    assert {post.text for post in world.telegram.posts if post.chat == GROUP} <= {
        "Quite so.",
        "I've answered you in private.",
    }
    assert "no project called" in (await world.ask("/projects 1", TWO)).text

    await world.ask("deselect the project")
    for talk in (
        "change my name to Bo",
        "new project ideas?",
        "open the Manhattan project",
        "stop working",
    ):
        assert (await world.ask(talk, TWO)).text == "Quite so.", talk
    for talk in (
        "change my name to Bo",
        "the project's outcome is unclear",
        "start work on my novel",
        "goal 9 is done",
    ):
        assert (await world.ask(talk)).text == "Quite so.", talk
    assert world.model.last[0] == plain


async def test_linking_keeps_both_peoples_projects_and_erasing_leaves_none(world):
    await world.restart(EMBEDDINGS="off")
    for user, name in ((ONE, "Quokka"), (TWO, "Wombat")):
        await world.ask(f"new goal: feed the {name}", user)
        await world.ask(f"new project: {name}", user)
        await world.ask("add to project", user, **upload("a.txt", f"{name} diet"))
    assert b"Quokka" not in world.stored_bytes()
    code = re.search(r"link-\S+", (await world.ask("/link")).text, re.IGNORECASE)[0]
    for post in await world.tell(f"/link {code}", TWO):
        if yes := next((label for label in post.buttons if label.startswith(("Link", "Yes"))), None):
            await world.tap(post, yes)
    assert re.findall(r"#(\d)", (await world.ask("/projects")).text) == ["1", "2", "3", "4"]
    assert re.findall(r"#(\d)", (await world.ask("/goals", TWO)).text) == ["1", "2"]
    assert "Wombat" in (await world.ask("/memory")).text
    await world.tell("/recall pouch")
    await world.ask("add a project note: the pouch faces backwards")
    assert "note: the pouch faces backwards" in (await world.tell("/recall pouch"))[-1].text
    await world.ask("/undo")
    assert "backwards" not in (await world.tell("/recall pouch"))[-1].text

    copy = json.loads((await world.ask("/export")).file.data)
    assert [len(copy[layer]) for layer in ("projects", "project_files", "goals")] == [4, 2, 2]
    assert "Wombat diet" in await all_that_can_be_recovered(world)
    await world.ask("/note one")
    await world.tap(await world.ask("/note two"), "Undo")
    warning, question = "It also deletes your 3 projects, 2 goals and 1 note.", await world.ask("/erase")
    assert warning in question.text
    assert warning in (await (await sign_in(world)).get("/memory/erase")).text
    await press(world, question, "Erase everything")
    assert "also deletes" not in (await world.ask("/erase")).text
    assert not re.search("Quokka|Wombat", await all_that_can_be_recovered(world))
    assert "(#1)" in (await world.ask("new project: Again")).text


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("“iPhone app”", {"name": "iPhone app"}),
        (
            "move house. Outcome: be in by May, criteria: keys; boxes gone",
            {"name": "Move house", "outcome": "be in by May", "criteria": "keys\n boxes gone"},
        ),
        (
            "Talk\nFor the club\n1. slides\nConstraints:\n- 10 minutes",
            {"name": "Talk", "description": "For the club", "criteria": "1. slides", "constraints": "- 10 minutes"},
        ),
        ("Q3: tax; done when it is filed", {"name": "Q3: tax", "criteria": "it is filed"}),
    ],
)
def test_a_new_project_is_read_from_one_message(typed, parts):
    assert forms.project(typed) == parts


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("cut costs by 10", {"title": "Cut costs by 10"}),
        ("go by train by 1 March", {"title": "Go by train", "deadline": "1 March"}),
        (
            "tax due Friday; done when it is filed; next check: Thursday",
            {"title": "Tax", "deadline": "Friday", "done_when": "it is filed", "check_at": "Thursday"},
        ),
    ],
)
def test_a_new_goal_is_read_from_one_message(typed, parts):
    assert forms.goal(typed, START.astimezone(ZoneInfo("UTC"))) == parts
