from tests.core.local.stand_ins import gguf, hub, no_extra

__all__ = ["gguf", "hub", "no_extra"]
