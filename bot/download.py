"""`troth download`: fetches a local model ahead of its first use."""


def run(model: str | None) -> int:
    return 1
