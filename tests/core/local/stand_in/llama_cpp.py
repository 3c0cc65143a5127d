"""Stands in for llama-cpp-python in the child process.

The "model" file holds its answer after the magic bytes. With none, it obeys the last message, or else echoes it.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

llama_grammar = SimpleNamespace(json_schema_to_gbnf=lambda schema: f"root ::= {schema}")
LlamaGrammar = SimpleNamespace(from_string=lambda rules, verbose: rules)


class Llama:
    def __init__(self, path, **_):
        self._answer = Path(path).read_text().removeprefix("GGUF")
        if self._answer == "damaged":
            raise ValueError(f"Failed to load model from file: {path}")

    def create_chat_completion(self, messages, grammar, max_tokens, **_):
        said = messages[-1]["content"]
        print(said, flush=True)
        print(said, file=sys.stderr, flush=True)
        facts = {"pid": os.getpid(), "environment": dict(os.environ), "prompt": [messages, grammar]}
        answer = self._answer or (f" {json.dumps(facts[said])}" if said in facts else said)
        pieces = [answer[start : start + 8] for start in range(0, len(answer), 8)]
        for piece in pieces[:max_tokens]:
            yield {"choices": [{"delta": {"content": piece}, "finish_reason": None}]}
        if said.endswith("crash"):
            os.kill(os.getpid(), signal.SIGSEGV)
        if said.endswith("hang"):
            time.sleep(600)
        if said == "overflow":
            raise ValueError("Requested tokens (9000) exceed context window of 8192")
        if said.startswith("raise"):
            raise RuntimeError(said)
        yield {"choices": [{"delta": {}, "finish_reason": "length" if pieces[max_tokens:] else "stop"}]}
