"""Imports aiogram in about a tenth of the time and a third of the memory.

On import, aiogram has pydantic build a validator for each of its hundreds of types, and most of those hold a copy of
the whole graph of types. Troth uses a handful. So the import runs with building switched off, and pydantic then builds
each validator on first use, as it does for any model whose annotations could not be resolved earlier.
"""

import importlib
import sys
from typing import Any

from pydantic import BaseModel


def import_aiogram() -> None:
    if "aiogram" in sys.modules:
        return
    model_rebuild = vars(BaseModel)["model_rebuild"]
    _set_rebuild(BaseModel, classmethod(lambda *_, **__: None))
    try:
        aiogram = importlib.import_module("aiogram")
    finally:
        _set_rebuild(BaseModel, model_rebuild)

    # aiogram's modules import one another's types only for the type checker, so pydantic needs the names.
    names = vars(aiogram.types) | {"Default": aiogram.client.default.Default}

    def rebuild_with_names(model: type[BaseModel], /, **options: Any) -> Any:
        return model_rebuild.__func__(model, **options | {"_types_namespace": names})

    for base in (aiogram.types.TelegramObject, aiogram.methods.TelegramMethod, aiogram.methods.Response):
        _set_rebuild(base, classmethod(rebuild_with_names))


def _set_rebuild(model: Any, method: Any) -> None:
    model.model_rebuild = method
