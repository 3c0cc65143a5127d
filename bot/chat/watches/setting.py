"""Setting a watch: trying it once, the owner's approval of a command, and the receipt."""

import re
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Literal

from bot.chat.buttons import decline
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred, Unanswered
from bot.chat.tasks import drafting
from bot.chat.turn import Turn
from bot.chat.watches import changing, wording
from core.agent.claims import Fact
from core.agent.tools import Result
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.outside.fetcher import FetchError, PrivateAddressError
from core.people.roles import Role
from core.text import shorten
from core.watch import Draft, Watcher, making, sources, spans, stored, webhook, words
from core.watch.looking import Trial
from core.watch.making import UnapprovedError
from core.watch.sources import commands, confinement
from core.watch.spec import Wish
from core.watch.stored import State
from models.watch import Watch

capability = Capability()
EXAMPLES = (
    "“tell me when https://example.org/news changes”, “ping me when ~/build.log says BUILD OK”, or "
    "“alert me if $.price at https://example.org/api is below 30”"
)
_NOTHING_SET = "All right, nothing is set."
_NAMES_SOMETHING = re.compile(r"(?i)[/`]|webhook|command|output|task|routine|watch|\brun|\w\.[a-z]{2}")
# It has no time, so it is no reminder, whatever words of time follow.
_ON_A_CONDITION = re.compile(
    r"(?i)(?:\w+,? ){0,3}?(?:(?:tell|ping|alert|notify|warn) (?:me|us)|let (?:me|us) know) (?:when|if|once|as soon as) "
    r"(?:\S+ ){1,8}?(?:(?:hits|reaches|above|below|over|under) \W?\d++(?!:| ?[ap]m| o.?clock)|is back in stock)"
)


@capability.listener
def _listen(turn: Turn, text: str) -> bool:
    is_conditional = _ON_A_CONDITION.match(text)
    if not (is_conditional or _NAMES_SOMETHING.search(text)) or not drafting.PARSING.get():
        return False
    from core.watch import phrases  # its patterns are slow to compile, and most messages need none of them

    if wish := phrases.read(text):
        begin(turn, draft_of(turn, wish))
    elif turn.person.role != Role.GUEST and (is_conditional or phrases.is_request(text)):
        raise Unanswered(_explain, wants_action=not re.search(r"(?i)\btell me (?:if|when)", text))
    return wish is not None


def by_command(turn: Turn, text: str) -> None:
    from core.watch import phrases

    wish = phrases.read(text, command=True)
    if wish is None:
        raise Refusal(f"I couldn't read that as a watch, so nothing was set. Try {EXAMPLES}.")
    begin(turn, draft_of(turn, wish))


def draft_of(turn: Turn, wish: Wish) -> Draft:
    agent, prompt = drafting.agent_in(turn, wish.prompt)
    draft = making.draft_of(turn.caller, replace(wish, prompt=prompt), turn.asked_at)
    return replace(
        draft, agent=agent.id if agent else None, whole_chat=bool(turn.incoming and turn.incoming.opens_thread)
    )


def begin(turn: Turn, draft: Draft, *, for_model: bool = False) -> Result:
    """Try it, set it and send the receipt, or ask for what is needed first. A model hears of a failure itself."""
    here = _where(turn, draft)
    try:
        draft = making.vet(here.caller, draft)
    except UnapprovedError as unapproved:
        _ask_approval(here, unapproved.draft)
        return Result("Not set yet: the owner has been asked to approve the command. Say nothing more.", acted=True)
    if sources.named(draft.spec.source).read is None:
        return _create(here, draft, None)
    watcher, person = turn.install.crew.of(Watcher), turn.person

    async def try_out() -> Trial | Refusal:
        try:
            return await watcher.try_out(person, draft.spec)
        except Refusal as refusal:
            return refusal

    raise Deferred(try_out, partial(_after_trial, draft, for_model))


def fact(turn: Turn, watch: Watch, deed: Literal["set", "changed", "deleted"] | None = None) -> Fact:
    at = None if watch.state == State.PAUSED else (watch.check_at or watch.expires_at).astimezone(turn.zone)
    about = f"{watch.title} {words.when(watch)} {stored.spec_of(watch).target}"
    return Fact(about.strip(), at, words.cadence(watch), deed, is_watch=True)


@capability.action("watch.approve")
def _approve(turn: Turn, draft: dict[str, Any]) -> None:
    shown = Draft.load(draft)
    begin(turn, replace(shown, approved=shown.spec.target))


@capability.action("watch.anyway")
def _anyway(turn: Turn, draft: dict[str, Any]) -> None:
    _create(turn, Draft.load(draft), None)


def _where(turn: Turn, draft: Draft) -> Turn:
    return turn.step_aside() if sources.named(draft.spec.source).is_private else turn


def _after_trial(draft: Draft, for_model: bool, turn: Turn, trial: Trial | Refusal) -> Result:
    is_aside = turn.caller.in_group and sources.named(draft.spec.source).is_private
    if isinstance(trial, Refusal) and for_model and not is_aside:
        raise Refusal(str(trial))
    turn = _where(turn, draft)
    if isinstance(trial, Trial):
        result = _create(turn, draft, trial)
        return Result("They have been answered in private.", acted=True) if is_aside else result
    may_pass = isinstance(trial, FetchError) and not isinstance(trial, PrivateAddressError)
    buttons = [button("Watch it anyway", "watch.anyway", draft=asdict(draft)), decline("No", _NOTHING_SET)]
    face = Face(sources.named(draft.spec.source).label(draft.spec), buttons, asks=True) if may_pass else None
    turn.say(f"I tried it, and set nothing. {prose(str(trial))}", face)
    return Result("Not set. They have been told why, in private.", acted=True)


def _create(turn: Turn, draft: Draft, trial: Trial | None) -> Result:
    if watch := making.twin(turn.caller, draft, trial):
        wording.receipt(turn, "Already watching", watch, wording.control("Delete", "delete", watch))
    else:
        watch = making.create(turn.caller, draft, turn.now, trial)
        wording.receipt(turn, "Watch set", watch, wording.undo("delete", watch))
        if webhook.is_webhook(watch):
            changing.new_token(turn, watch.id)
    # The value is outside text, and the model has no need of it.
    return Result(f"Set as #{watch.number}. The receipt shows its value.", [fact(turn, watch, "set")], acted=True)


def _ask_approval(turn: Turn, draft: Draft) -> None:
    """The command is all that is in the one block. Whatever else a model has worded is on one line, in quotes."""
    command = draft.spec.target
    every = spans.words(draft.every or int(making.EVERY.total_seconds())).removeprefix("1 ")
    reach = (
        "It runs as Troth's own user, without Troth's secrets, and shut out of its data folder."
        if confinement.version()
        else "⚠️ It runs as Troth's own user, and on this system I can't shut it out of Troth's data folder."
    )
    lines = [
        f"May I run this command every {every}?\n```\n{command}\n```",
        f"That is all of it: {len(command)} characters. {reach}",
        *(
            [f"⚠️ It has characters that are not ASCII: {escape(', '.join(odd))}."]
            if (odd := commands.oddities(command))
            else []
        ),
        f"I'd tell you when {escape(shorten(words.condition(draft.spec, 'it'), 250))}.",
        *(
            [f"Then an agent would be given its output, and run “{escape(shorten(draft.prompt, 2_000))}”."]
            if draft.prompt
            else []
        ),
        "Nothing has been run yet.",
    ]
    buttons = [button("Approve", "watch.approve", draft=asdict(draft)), decline("No", "Not approved. Nothing was run.")]
    turn.say("\n".join(lines), Face(command, buttons, asks=True, guarded=True))


def _explain(turn: Turn) -> None:
    turn.say(
        prose(f"Without a model I can't work that one out, so nothing is set. I can read requests like {EXAMPLES}.")
    )
