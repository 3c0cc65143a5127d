"""A GGUF model on this machine, run by llama-cpp-python in a child process.

    files     a model's name to its file, downloaded if need be
    engine    the child process, seen from outside; `child` is the inside
    route     the engine as the chat model; `calls` lets it use tools

No model library is imported until it is used, and llama.cpp never in this process.
"""

from core.local.engine import Engine, Piece, Prompt
from core.local.errors import LocalError
from core.local.route import LocalRoute

__all__ = ["Engine", "LocalError", "LocalRoute", "Piece", "Prompt"]
