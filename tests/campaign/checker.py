"""Holds a record to Troth's promises. It knows only what people wrote and saw, and when faults were made."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.campaign.record import APOLOGY, ASIDE, DELETED, NOTED, QUESTION, REMINDER, SET

LOST, REPEATED, DISORDERED, EARLY, DUPLICATED, STRAY = BREACHES = (
    *("lost", "repeated actions", "out of order", "early", "unexplained duplicates", "stray answers"),
)


@dataclass
class Verdict:
    breaches: list = field(default_factory=list)  # the kind, the conversation and what was wrong
    duplicates: Counter = field(default_factory=Counter)  # by channel and cause
    overtaken: int = 0  # messages that their platform did not hand over, and that a later one got ahead of

    def count(self, kind):
        return sum(one == kind for one, _, _ in self.breaches)


def check(record, by):
    """`by` is the time up to which reminders must have come."""
    verdict = Verdict()
    for conversation in record.conversations:
        _Audit(record, conversation, verdict).run(by)
    return verdict


def unanswered(conversation):
    """An apology or a question names no message, so each counts for the earliest that it can be about."""
    said = {(line.kind, line.token) for line in conversation.lines}
    nameless = Counter(line.kind for line in conversation.lines)
    waiting = []
    for message in conversation.messages:
        if all((kind, message.token) in said for kind in message.expects):
            continue
        if (kind := _instead(message, said, conversation.channel)) and nameless[kind] > 0:
            nameless[kind] -= 1
        else:
            waiting.append(message)
    return waiting


def undelivered(conversation, by):
    """The receipts of reminders that fell due, and have not come since."""
    every = {message.token: message.every for message in conversation.messages if message.every}
    deleted = {line.token for line in conversation.lines if line.kind == DELETED}
    came_at = defaultdict(list)
    for line in conversation.lines:
        if line.kind == REMINDER:
            came_at[line.token].append(line.clock)

    def has_come(receipt):
        if period := every.get(receipt.token):
            return any(at >= by - (by - receipt.due) % period for at in came_at[receipt.token])
        return came_at[receipt.token]

    receipts = {line.token: line for line in conversation.lines if line.kind == SET and line.token not in deleted}
    return [receipt for receipt in receipts.values() if receipt.due <= by and not has_come(receipt)]


def _instead(message, said, channel):
    """What Troth may say in place of the answer. A tap may be read from Twilio's log, which has only its label."""
    if (message.expects[-1], message.token) in said:
        return None
    if message.model_failed:
        return APOLOGY
    return QUESTION if message.expects == (DELETED,) and channel == "whatsapp" else None


class _Audit:
    def __init__(self, record, conversation, verdict):
        self._record, self._conversation, self._verdict = record, conversation, verdict
        self._asked = {(kind, one.token): one for one in conversation.messages for kind in one.expects}
        self._answers = {}  # the first line of each kind and token
        lines = conversation.lines
        self._next = {id(line): following for line, following in zip(lines, lines[1:], strict=False)}  # noqa: RUF007

    def run(self, by):
        self._answers_come_once()
        self._nameless_answers_come_once()
        self._answers_keep_order()
        self._notes_are_numbered_through()
        self._reminders_come_once_and_in_time()
        for message in unanswered(self._conversation):
            self._breach(LOST, f"no answer to “{message.text}”")
        for receipt in undelivered(self._conversation, by):
            self._breach(LOST, f"the reminder {receipt.token} did not come")

    def _answers_come_once(self):
        latest = {}
        for line in self._conversation.lines:
            key = (line.kind, line.token)
            if line.kind in (APOLOGY, QUESTION, REMINDER, ASIDE):
                continue
            if key not in self._asked:
                self._breach(REPEATED if line.words.startswith("Already") else STRAY, f"“{line.words}”")
            elif key not in latest:
                self._answers[key] = line
            elif line.words != latest[key].words:
                self._breach(REPEATED, f"“{latest[key].words}”, and then “{line.words}”")
            else:
                self._duplicate(latest[key], is_possible=self._next[id(latest[key])] is line)
            latest[key] = line

    def _nameless_answers_come_once(self):
        channel = self._conversation.channel
        for kind in (APOLOGY, QUESTION):
            lines = [line for line in self._conversation.lines if line.kind == kind]
            needed = sum(_instead(message, self._answers, channel) == kind for message in self._conversation.messages)
            twins = [line for line in lines if id(line) in self._next and self._next[id(line)].words == line.words]
            suspects = sorted(lines, key=lambda line: not (line in twins and self._cut_after(line)))
            for line in suspects[: max(len(lines) - needed, 0)]:
                self._duplicate(line, is_possible=line in twins)

    def _answers_keep_order(self):
        place = {key: number for number, key in enumerate(self._asked)}
        furthest, overtaken = None, set()
        for key in self._answers:
            message = self._asked[key]
            if furthest is None or place[key] > place[furthest]:
                furthest = key
            elif message.was_handed_over or self._asked[furthest] is message:
                self._breach(DISORDERED, f"{' '.join(key)} came after {' '.join(furthest)}")
            else:
                overtaken.add(id(message))
        self._verdict.overtaken += len(overtaken)

    def _notes_are_numbered_through(self):
        """A note that was kept twice, or not at all, shows in the number of the next."""
        last = 0
        for line in (line for line in self._answers.values() if line.kind == NOTED):
            number = int(re.search(r"\d+", line.words)[0])
            if number != last + 1:
                self._breach(REPEATED if number > last else LOST, f"“{line.words}” follows note {last}")
            last = number

    def _reminders_come_once_and_in_time(self):
        came = defaultdict(list)  # by token, but for those that were sent again
        for line in (line for line in self._conversation.lines if line.kind == REMINDER):
            receipt, earlier = self._answers.get((SET, line.token)), came[line.token]
            if receipt is None or (DELETED, line.token) in self._answers:
                self._breach(STRAY, f"“{line.words}” is not set")
                continue
            message = self._asked[SET, line.token]
            clock = max([line.clock, *(shown for at, shown in self._record.set_backs if message.at < at < line.at)])
            due = 1 + ((clock - receipt.due) // message.every if message.every else 0)
            if clock < receipt.due:
                self._breach(EARLY, f"{line.token} came at {clock}, and was due at {receipt.due}")
            while earlier and sum(one.occurrences for one in [*earlier, line]) > max(due, 1):
                # A repeat's next occurrence takes the place of one that is not known to be sent, behind other messages.
                first = next(filter(self._cut_after, reversed(earlier)), earlier[-1])
                self._duplicate(first, is_possible=message.every or self._next[id(first)] is line)
                earlier.remove(first)
            earlier.append(line)

    def _duplicate(self, first, *, is_possible):
        if is_possible and (cut := self._cut_after(first)):
            self._verdict.duplicates[self._conversation.channel, cut.cause] += 1
        else:
            self._breach(DUPLICATED, f"“{first.words}”, sent at {first.at:.3f}, came again")

    def _cut_after(self, line):
        """A chat has one send in flight at a time: the last before a cut. The first line after it tells which."""
        until = self._next[id(line)].at
        cuts = [cut for cut in self._record.cuts if cut.channel in (None, self._conversation.channel)]
        between = [cut for cut in cuts if cut.began <= until and line.at <= cut.ended]
        return min(between, key=lambda cut: cut.ended - cut.began, default=None)  # a kill, before the outage around it

    def _breach(self, kind, what):
        self._verdict.breaches.append((kind, self._conversation, what))
