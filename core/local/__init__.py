"""A GGUF model on this machine, run by llama-cpp-python in a child process."""

from core.local.route import LocalRoute

__all__ = ["LocalRoute"]
