"""What every `troth serve` would load, at its start or its first message. Each is forked from a process that has it."""

import contextlib
import gc
import importlib

gc.disable()
for module in (
    *("bot.cli", "bot.logs", "bot.serve", "core.agent.routes", "models.postgres.opening", "tests.campaign.launcher"),
    *(f"channels.{name}.channel" for name in ("telegram", "slack", "whatsapp", "email")),
    *("anyio._backends._asyncio", "httpcore2", "truststore", "twilio.rest.api.v2010"),
):
    with contextlib.suppress(ImportError):  # a library that has moved its parts only makes each start slower
        importlib.import_module(module)
aiogram = importlib.import_module("aiogram")  # only now, so that Troth has imported it its own quick way
for model in (aiogram.types.Update, aiogram.methods.SendMessage):
    model.model_rebuild()
gc.freeze()
