"""What can go wrong with a local model."""

from core.agent.model import ModelError

NOT_INSTALLED = "needs Troth's local extra (in Troth's folder, run: uv sync --extra local)"


class LocalError(ModelError):
    """Its message completes "The model ...", with the cause and the fix. Anyone may see it, so it names no path."""
