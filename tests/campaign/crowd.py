"""The people who write to Troth, and the model that answers them."""

import asyncio
import itertools
import random
from collections import Counter, deque
from datetime import timedelta

from tests.campaign.record import DELETED, NOTED, REPLY, SET, TOKEN, Conversation, Line, Message
from tests.harness.model import FakeModel, call

FAR_OFF = timedelta(days=3)  # a reminder that may be undone falls due only at the very end
_REDELIVERED = 0.05


def talk(token, _):
    return Message(token, f"what about {token}", (REPLY,))


def ask_for_a_note(token, _):
    return Message(token, f"could you jot {token} somewhere", (NOTED, REPLY))


def ask_for_two_things(token, _):
    return Message(token, f"could you jot {token} somewhere and see to it", (NOTED, SET, REPLY))


def note(token, _):
    return Message(token, f"/note {token}", (NOTED,))


def remind(token, dice):
    return Message(token, f"remind me in {dice.randint(1, 30)} minutes to fetch {token}", (SET,))


def remind_far_off(token, _):
    return Message(token, f"/remind in {FAR_OFF // timedelta(hours=1)} hours to post {token}", (SET,))


def remind_often(token, dice):
    minutes = dice.choice((30, 45, 90))
    return Message(
        token, f"remind me every {minutes} minutes to water {token}", (SET,), every=timedelta(minutes=minutes)
    )


def undo(token, _):
    return Message(token, "Undo", (DELETED,))


# Of every hundred messages. Twenty-one set a reminder.
MIX = {
    talk: 47,
    ask_for_a_note: 12,
    note: 17,
    undo: 3,
    ask_for_two_things: 5,
    remind: 10,
    remind_far_off: 5,
    remind_often: 1,
}


class Person:
    def __init__(self, platform, address):
        self.platform, self.conversation = platform, Conversation(platform.name, address)
        self.hands = asyncio.Lock()  # one message at a time, or there would be no order to keep
        self.receipts = {}  # by token, those with an Undo to tap
        self._newest = None

    def see(self, seen, line):
        """A receipt is tapped only once something has followed it. Till then Troth may not know that it arrived."""
        if self._newest and self._newest[0] != line.token:
            self.receipts.update([self._newest])
        self._newest = (line.token, seen) if self._may_undo(seen, line) else None
        self.conversation.lines.append(line)

    def _may_undo(self, seen, line):
        """Not where Undo can only be typed, which means the last change."""
        has_button = self.platform.name != "terminal" and getattr(seen, "payloads", True)
        is_far_off = line.kind == SET and "post" in line.words
        return has_button and is_far_off and all(one.words != line.words for one in self.conversation.lines)


class Crowd:
    def __init__(self, seed, clocks, record):
        self.people = {}
        self.writing = set()
        self.shown = Counter()  # by kind
        self.model = FakeModel()
        self.model.otherwise, self.model.requests = self._answer, deque(maxlen=1)
        self.model.usage = {"prompt_tokens": 10, "completion_tokens": 10}  # far below the day's cap
        self.model_fault = None  # an HTTP status
        self._dice, self._clocks, self._record = random.Random(f"crowd {seed}"), clocks, record
        self._numbers, self._answers = itertools.count(1), itertools.count(1)
        self._to_model = {}
        self._kinds = self._dealt([kind for kind, count in MIX.items() for _ in range(count)])
        self._writers = None

    def join(self, platform):
        for address in platform.people:
            self.people[platform.name, address] = person = Person(platform, address)
            self._record.conversations.append(person.conversation)
        self._writers = self._dealt(list(self.people.values()))

    def show(self, channel, address, seen):
        line = Line(seen.text, self._record.now(), self._clocks.machine())
        self._record.log(f"to {channel} {address}", repr(line.text))
        self.people[channel, address].see(seen, line)
        self.shown[line.kind] += 1

    def write(self, count, kind=None):
        """Have this many messages written, in the background."""
        for _ in range(count):
            self.write_one(next(self._writers), kind or next(self._kinds))

    def write_one(self, person, kind):
        token, dice = f"item{next(self._numbers):05}", random.Random(self._dice.random())
        task = asyncio.create_task(self._write(person, kind, token, dice))
        self.writing.add(task)
        task.add_done_callback(self._written)

    async def _write(self, person, kind, token, dice):
        platform, conversation = person.platform, person.conversation
        async with person.hands:
            await asyncio.sleep(dice.random() * 0.05)
            receipt = None
            if kind is undo and person.receipts:
                token, receipt = person.receipts.popitem()
            message = self._to_model[token] = (talk if kind is undo and not receipt else kind)(token, dice)
            message.at = self._record.now()
            conversation.messages.append(message)
            self._record.log(f"from {conversation}", f"{message.text!r} ({token})")
            sending = (
                platform.tap(receipt, message.text) if receipt else platform.write(conversation.person, message.text)
            )
            message.was_handed_over = await sending
            if not message.was_handed_over:
                self._record.log(f"from {conversation}", f"{token} was not handed over")
            if dice.random() < _REDELIVERED:
                self._record.faults["redeliveries"] += 1
                await platform.redeliver(conversation.person)

    def _written(self, task):
        self.writing.discard(task)
        if not task.cancelled() and task.exception():
            self._record.mishaps.append(f"a message could not be written: {task.exception()!r}")

    def _dealt(self, cards):
        """Like cards from a pack, so that even a short run has all of them."""
        while True:
            yield from self._dice.sample(cards, len(cards))

    def _answer(self, request):
        """It has no memory: a tool call that Troth forgot is made again. No two replies are alike."""
        *_, (place, asked) = (one for one in enumerate(request["messages"]) if one[1]["role"] == "user")
        if not (tokens := TOKEN.findall(asked["content"].rpartition("\n")[2])):
            return "What was that?"
        message = self._to_model[tokens[0]]
        if self.model_fault:
            message.model_failed = True
            return self.model_fault
        done = sum(one["role"] == "tool" for one in request["messages"][place:])
        steps = {
            NOTED: call("note", text=message.token),
            SET: call("set_reminder", text=f"see to {message.token}", when="in 10 minutes"),
            REPLY: f"Quite so, {message.token} (answer {next(self._answers)}).",
        }
        thought = asyncio.Event()
        asyncio.get_running_loop().call_later(random.random() * 0.05, thought.set)
        return [thought, steps[message.expects[min(done, len(message.expects) - 1)]]]
