"""`troth setup`: ask for a bot token and a model, try each, and save what works."""

import asyncio
import getpass
import os
import sys
from collections.abc import Callable, Coroutine

from bot import settings as settings_file
from bot.settings import SettingError, Settings
from core.agent.model import Model, ModelError
from core.agent.tools import Tool
from core.delivery.channel import SendError

Answers = dict[str, str]


def run(settings: Settings) -> None:
    print("Each answer is tried before it is saved. Press Enter to skip a step and leave it as it is.")
    print("\nTelegram: write /newbot to @BotFather, who gives you a token.")
    _step(settings, _ask_for_bot, _try_bot)
    print("\nA model lets Troth chat; reminders need none. Name it as litellm does, such as")
    print("anthropic/claude-sonnet-4-5, openai/gpt-5-mini or ollama_chat/llama3.2.")
    _step(settings, _ask_for_model, _try_model)
    print("\nNext: `troth serve` to go on Telegram, or `troth` to chat here.")


def _step(
    settings: Settings, ask: Callable[[], Answers], attempt: Callable[[Settings], Coroutine[None, None, str]]
) -> None:
    while answers := ask():
        try:
            outcome = asyncio.run(attempt(Settings(settings.home, {**settings.values, **answers})))
        except (SettingError, SendError) as error:
            print(f"That didn't work, so it isn't saved. {str(error).rstrip('.')}.")
        except ModelError as error:
            print(f"That didn't work, so it isn't saved. The model {error}.")
        else:
            settings_file.save(settings.home, answers)
            print(f"{outcome}\nSaved in {settings.home / settings_file.FILE}.")
            for name in answers:
                if os.environ.get(name, answers[name]) != answers[name]:
                    print(f"Note: {name} is set in your environment, which overrides the file.")
            return


def _ask_for_bot() -> Answers:
    token = _ask("Bot token: ", secret=True)
    return {"TROTH_TELEGRAM_TOKEN": token} if token else {}


def _ask_for_model() -> Answers:
    if not (name := _ask("Model: ")):
        return {}
    return {
        "TROTH_MODEL": name,
        "TROTH_MODEL_API_BASE": _ask("Its address, if not the provider's own: "),
        "TROTH_MODEL_API_KEY": _ask("Its API key, if it needs one: ", secret=True),
    }


async def _try_bot(settings: Settings) -> str:
    from channels.telegram.api import Api

    config = settings.telegram
    assert config is not None
    api = Api(config.token, config.api_url)
    try:
        me = await api.who_am_i()
    finally:
        await api.close()
    if me.can_read_all_group_messages:
        return f"Found @{me.username}."
    return (
        f"Found @{me.username}. In groups it will hear commands and replies, but not @mentions: "
        "for those, turn off /setprivacy with @BotFather before you add it."
    )


async def _try_model(settings: Settings) -> str:
    assert settings.model is not None
    model = Model(settings.model)
    # Every turn offers tools, so a model that refuses them must fail here and not later.
    tool = Tool("look_up", "Look a word up.", {"word": "The word"}, frozenset(), acts=False)
    try:
        reply = await model.reply([{"role": "user", "content": "Say OK."}], [tool.schema])
    finally:
        await model.close()
    if not reply.text and "tool_calls" not in reply.message:
        raise ModelError("sent an empty answer")
    return "The model answers."


def _ask(prompt: str, *, secret: bool = False) -> str:
    try:
        answer = getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)
    except EOFError:
        answer = ""
    if not sys.stdin.isatty():
        print()
    return answer.strip()
