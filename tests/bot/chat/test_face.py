"""What holds for every command, list and change, whichever capability it belongs to."""

import re

import pytest

from bot.chat import help as helping
from bot.chat.face import FACE, menu
from core.people.roles import Role
from tests.harness.email_stand_in import Email
from tests.harness.slack_stand_in import Slack
from tests.harness.whatsapp_stand_in import WhatsApp
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, TWO

LISTED = {name: command for name, command in FACE.commands.items() if command.summary}
MISUSED = "I didn't follow that."
# These take any words, and so say what they couldn't make of them.
FREE = {
    "remind",
    "timezone",
    "forget",
    "pause",
    "resume",
    "recall",
    "note",
    "connect",
    "mail",
    "skills",
    "send",
    "link",
}
TAKE_NOTHING = {"undo", "export", "erase", "status"}


def examples(command):
    return [re.sub(r" \(.*", "", line) for line in f"{command.usage}\n{command.for_admins}".split("\n") if line]


def said(posts):
    return "\n".join(post.text for post in posts)


def test_every_command_has_one_place_in_help_and_in_the_menu():
    assert sorted(helping.NAMES) == sorted(LISTED) == sorted(name for name, _ in menu())
    assert {command.name for command in FACE.commands.values()} == set(LISTED)


def test_an_example_is_the_same_command_after_slacks_prefix():
    for example in [one for command in LISTED.values() for one in examples(command)]:
        name, _, rest = example[1:].partition(" ")
        assert FACE.commands[name].addressed.fullmatch(rest), example


async def test_every_command_explains_itself_and_takes_its_own_examples(world):
    await world.with_owner()
    for name, command in LISTED.items():
        explained = (await world.ask(f"/{name.upper()} Help", OWNER)).text
        assert explained.startswith(f"/{name}: {command.summary}.")
        if name not in {*FREE, *TAKE_NOTHING, "help", "fields"}:
            answer = (await world.ask(f"/{name} blah blah", OWNER)).text
            assert answer == explained.replace(f"/{name}: {command.summary}.", MISUSED)
        for example in [one for one in examples(command) if "https:" not in one]:
            answer = said(await world.tell(example.replace("AGENT", "coordinator"), OWNER))
            assert answer, example
            assert not re.search(f"{MISUSED}|went wrong|couldn't read|Nothing was saved", answer), example


async def test_the_examples_in_help_need_no_model(world):
    await world.restart(MODEL="")
    assert (await world.ask("Hi!")).text.startswith("I'm Troth. Say it in plain words:")
    for example in [one for topic in helping.TOPICS.values() for one in topic.examples if "https:" not in one]:
        assert "can't chat" not in said(await world.tell(example)), example


async def test_help_fits_who_asks_and_where(world):
    await world.with_owner()
    for user, role in ((OWNER, Role.OWNER), (ONE, Role.MEMBER)):
        opening = await world.ask("/help", user)
        assert len(opening.text) < 700
        assert ("People and admin" in opening.buttons) == (role is Role.OWNER)
        [everything] = await world.tap(opening, "All commands")
        assert set(re.findall(r"/(\w+)", everything.text)) == {n for n in LISTED if LISTED[n].role.rank <= role.rank}
        assert ("cap" in (await world.ask("help with usage", user)).text) == (role is Role.OWNER)
    [topic] = await world.tap(opening, "Memory")
    assert "/forget: Forget one thing about you" in topic.text
    assert "belongs to this group" in (await world.ask("/help", chat=GROUP)).text
    assert "/people" not in (await world.ask("/peple")).text


async def test_on_slack_every_hint_is_spelt_as_slack_takes_it(unstarted):
    slack = await unstarted.add(Slack)
    await unstarted.start()
    await unstarted.with_owner()
    code = re.search(r"LINK-\S+", (await unstarted.ask("/link", OWNER)).text)[0]
    await slack.tell(code)
    await unstarted.tap(unstarted.telegram.posts[-1], "Link")
    for words in [
        *(name for name in LISTED if name not in ("export", "pause")),
        "help all",
        "fields add Pet: purpose To ask",
        "learn on",
    ]:
        answer = said(await slack.command(words))
        assert answer
        assert not re.search(rf"(?<![\w/])/(?:{'|'.join(FACE.commands)})\b", answer), words
    assert "Note 1 kept" in said(await slack.command("note buy milk"))


async def test_looking_never_stands_between_a_change_and_undo(world):
    await world.with_owner()
    await world.ask("remind me tomorrow at 9 to stretch", OWNER)
    for name in LISTED.keys() - {"undo", "pause", "resume"}:
        await world.tell(f"/{name}", OWNER)
        assert world.sql("SELECT count(*) FROM card WHERE overtaken") == [(0,)], name
    assert (await world.ask("/undo", OWNER)).text == "Deleted: “stretch”"


CHANGES = {
    "/tasks": ["pause all my tasks; yes", "/tasks delete all; yes", "/tasks; Pause #1", "/timezone UTC+2"],
    "/tasks 2": ["/tasks edit 2 results ledger", "/tasks edit 2 missed run", "/tasks edit 2 agent cook"],
    "/watches": [
        "pause all watches; yes",
        "/watches delete all; yes",
        "/watches extend all; yes",
        "/watches; Delete #1",
    ],
    "/routines bed": ["/routines phrase bed: off to bed", "/routines edit bed: briefing"],
    "/agent": ["/agent use cook", "/agent single"],
    "/settings": ["/settings delivery all", "/settings parsing off"],
    "/activity settings": ["/activity quiet off", "/activity pings 5", "/activity hold"],
    "/usage": ["/usage cap person $5"],
    "/learn settings": ["/learn style quiet", "/learn model off", "/learn calendar off", "/learn initiative on"],
    "/prepare settings": ["/prepare suggest"],
    "/projects": ["/projects select 1", "/projects archive"],
    "/projects checklist": ["tick 1"],
    "/organization": ["/organization fields 5", "/organization viewing on", "/organization grant me cook"],
    "/guests": ["/guests open telegram; yes"],
    "/hosts": ["/hosts allow nas.local"],
}


async def test_undo_reaches_every_change_even_after_a_look_at_it(world):
    await world.with_owner()
    setting_up = [
        "/timezone UTC",
        "remind me at 3pm to eat",
        "every day at 7am, write me a haiku",
        "/agent new cook: Cook",
    ]
    setting_up += [
        "/routines new bed: say hi",
        "tell me when a task fails",
        "new project: Hall",
        "new project: Shed",
        "add tape to the checklist",
    ]
    for words in setting_up:
        await world.tell(words, OWNER)
    for look, changes in CHANGES.items():
        before = (await world.ask(look, OWNER)).text
        for change in changes:
            for words in change.split("; "):
                await world.tell(words, OWNER)
            assert (await world.ask(look, OWNER)).text != before, change
            await world.tell("/undo", OWNER)
            assert (await world.ask(look, OWNER)).text == before, change


LISTS = {
    "/tasks": "remind me in {} hours to drink",
    "/watches": "tell me when my webhook has action: step{}",
    "/notes": "/note thought {}",
    "/routines": "/routines new drill{}: say go",
    "/projects": "new project: Room {}",
    "/goals": "new goal: read book {}",
}


@pytest.mark.parametrize(("service", "half"), [(WhatsApp, 0), (Email, 1)])
async def test_every_list_is_empty_and_long_in_the_same_way(unstarted, service, half):
    far = await unstarted.add(service)
    await unstarted.start()
    code = re.search(r"LINK-\S+", (await unstarted.ask("/link", TWO)).text)[0]
    await far.tell(code)
    await unstarted.tap(unstarted.telegram.posts[-1], "Link")
    for command, adding in list(LISTS.items())[half::2]:
        assert (await far.ask(command)).text.startswith("You have no ")
        for number in range(1, 10):
            unstarted.telegram.say(TWO, adding.format(number))
        await unstarted.settle()
        first = await far.ask(command)
        assert re.match(r"\W?Your [\w ]+\W? \(page 1 of 2, 9 in all\)", first.text)
        await far.tap(first, "Next")
        assert "(page 2 of 2, 9 in all)" in far.seen[-1].text


async def test_undo_in_plain_words_takes_the_last_change(world):
    for words in ("remind me at 3pm to eat", "/timezone UTC", "remind me at 4pm to walk"):
        await world.ask(words)
    assert (await world.ask("undo")).text == "Deleted: “walk”"


async def test_a_guest_reaches_no_members_command_by_its_plain_words(world):
    await world.with_owner()
    await world.tap(await world.ask("/guests open telegram", OWNER), "Open it")
    for words in ("show my routines", "quiet hours", "my usage", "show my runs", "what was imported", "list agents"):
        assert (await world.ask(words, STRANGER)).text == "Quite so."
    await world.restart(MODEL="")
    assert (await world.ask("my usage", STRANGER)).text.startswith("That is for members.")
    assert "talk to a person" in (await world.ask("are you open?", STRANGER)).text


async def test_a_number_after_a_list_opens_that_item(world):
    for number in range(1, 11):
        await world.ask(f"/note thought {number}")
    await world.ask("/notes")
    assert (await world.ask("9")).text.endswith("thought 9")
    await world.ask("/notes")
    assert "page 2 of 2" in (await world.ask("/next")).text


async def test_a_choice_among_many_says_that_it_shows_only_some(world):
    for number in range(1, 11):
        await world.ask(f"remind me in {number} hours to drink")
    assert "2 more fit" in (await world.ask("/tasks delete drink")).text


async def test_what_has_no_undo_is_asked_about_in_one_way(world):
    for words in ("/note a thought", "new project: Hall", "/learn on"):
        await world.tell(words)
    for command in ("/erase", "/recall clear", "/notes delete 1", "/projects delete", "/learn fresh"):
        assert (await world.ask(command)).text.endswith("This can't be undone.")
        assert (await world.ask("no")).text == "Nothing was changed."
