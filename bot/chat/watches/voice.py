"""What the watcher says."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from bot.chat import speaking
from bot.chat.turn import Install
from bot.chat.watches import wording
from core.delivery.markdown import escape, prose
from core.delivery.outbox import Message
from core.schedule.timing import clock_time
from core.text import counted
from core.watch import words
from core.watch.alerts import Alert, Occasion
from core.watch.spec import Test
from core.watch.stored import GAP, State, spec_of
from models.delivery import Outbox
from models.people import Person
from models.watch import Watch

_PAST = {Test.CHANGES: ("changes", "changed"), Test.HAPPENS: ("arrives", "arrived")}


@dataclass(frozen=True)
class Voice:
    install: Install

    def alert(self, watch: Watch, alert: Alert, now: datetime, *, is_run: bool) -> tuple[Message, str]:
        zone, at = self._zone(watch), datetime.fromtimestamp(alert.at, UTC)
        test = Test(spec_of(watch).test)
        present, past = _PAST.get(test, ("", ""))
        happened = re.sub(rf"{present}\Z", past, words.when(watch))
        lines = [f"🔔 {f'**{escape(watch.title)}**: ' * bool(watch.title)}{escape(happened)}"]
        lines += _evidence(alert) if alert.is_quotation or test is not Test.EXISTS else []
        is_held = now - at > GAP / 10
        if alert.times > 1 or is_held:
            lines.append(
                f"_It fired {counted(alert.times, 'time')} since my last alert, last at {clock_time(at, zone)}._"
            )
        if watch.check_at and watch.seen and watch.seen["shown"] != alert.shown and not alert.items:
            lines.append(f"Now: {escape(words.last_seen(watch))}")
        if watch.task is not None:
            waiting = "Too many of its runs are waiting, so this one starts none."
            lines.append(f"_Running “{escape(watch.task.title[:80])}”._" if is_run else f"_{waiting}_")
        if watch.state == State.ENDED and watch.expires_at > now:
            buttons = [wording.control("Watch again", "resume", watch).kept()]
        else:
            buttons = [
                wording.control("Stop watching", "delete", watch).kept(),
                wording.control("Pause", "pause", watch).kept(),
            ]
        # No "today": the note may be read days after it is written.
        seen_at = re.sub(r"^\w+day, ", "", words.moment(at, zone, now))
        return Message(
            "\n".join(lines), wording.face(watch, *buttons, matter="alert")
        ), f"_Late: I saw this {seen_at}._"

    def notice(self, watch: Watch, occasion: Occasion, now: datetime) -> Message:
        if occasion is Occasion.DAMAGED:
            return Message(
                f"⚠️ The record of watch #{watch.number} is damaged, and I can't read it. Please set it again."
            )
        title, seen = wording.title(watch), escape(words.last_seen(watch))
        stop = wording.control("Stop watching", "delete", watch).kept()
        if occasion is Occasion.RECOVERED:
            return Message(f"I can check {title} again. Now: {seen}", wording.face(watch, stop, matter="alert"))
        if occasion is Occasion.FAILING:
            since = words.moment(watch.failing_since or now, self._zone(watch), now)
            text = f"⚠️ I haven't been able to check {title} since {since}. {prose(watch.problem or '')} I keep trying."
            return Message(text, wording.face(watch, stop, matter="alert"))
        outcome = f"It fired {counted(watch.fires, 'time')}." if watch.fires else "It never fired."
        text = f"I've stopped watching {title}, as its time is up. {outcome}" + f" Last seen: {seen}" * bool(seen)
        return Message(text, wording.face(watch, wording.control("Extend", "extend", watch)))

    def queued(self, watch: Watch, alert: Outbox, reader: Person, now: datetime) -> None:
        speaking.follow(self.install, alert, reader, f"Your watch has fired: {watch.title or words.when(watch)}", now)

    def _zone(self, watch: Watch) -> ZoneInfo:
        return watch.person.zone_or(self.install.default_zone) if watch.person else self.install.default_zone


def _evidence(alert: Alert) -> list[str]:
    if alert.items:
        listed = [f"- {escape(title)} {escape(link)}".strip() for title, link in alert.items]
        return [*listed, *[f"- and {alert.more:,} more"] * bool(alert.more), ""]
    values = [*([] if alert.was is None else [alert.was]), *alert.earlier, alert.shown]
    told = [escape(words.value(one, is_quotation=alert.is_quotation)) for one in values]
    if alert.was is not None:
        return [" → ".join(told)] if len(set(told)) > 1 else told[:1]
    return list(dict.fromkeys(reversed(told)))[::-1]
