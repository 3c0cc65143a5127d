"""The child process: `python child.py MODEL CONTEXT`. It imports nothing of Troth's.

Each line of input is a prompt. Its answer is lines of {"text": ...}, the last with an "end", or a {"fault": ...}.
"""

import json
import os
import re
import resource
import sys
import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

Json = dict[str, Any]
_NICENESS = 5  # reminders come first


def main(path: str, context: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold people's words
    os.nice(_NICENESS)
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # native code prints where it likes
    prompts: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[prompts], daemon=True).start()

    model = _load(path, context)
    while True:
        prompt = json.loads(prompts.get())
        for line in _answer(model, prompt) if model else [{"fault": "unloadable"}]:
            print(json.dumps(line), file=answers, flush=True)


def _listen(prompts: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent dies, and this thread sees that even while the model is busy."""
    for line in sys.stdin.buffer:
        prompts.put(line)
    os._exit(0)


def _load(path: str, context: int) -> Any:
    try:
        from llama_cpp import Llama

        return Llama(path, n_ctx=context, n_gpu_layers=-1, verbose=False)
    except Exception:
        return None


def _answer(model: Any, prompt: Json) -> Iterator[Json]:
    """Of an earlier prompt, the library reuses only the opening that this one repeats, so nothing else carries over."""
    end = None
    try:
        for chunk in model.create_chat_completion(
            prompt["messages"],
            grammar=prompt["schema"] and _grammar(prompt["schema"], prompt["or_prose"]),
            max_tokens=prompt["most_tokens"],
            temperature=prompt["temperature"],
            stream=True,
        ):
            choice = chunk["choices"][0]
            end = choice["finish_reason"]
            if text := choice["delta"].get("content"):
                yield {"text": text}
    except Exception as error:
        yield {"fault": "too long" if "context window" in str(error) else "failed"}
    else:
        yield {"text": "", "end": end or "stop"}


def _grammar(schema: Json, or_prose: bool) -> Any:
    from llama_cpp import LlamaGrammar, llama_grammar

    rules = llama_grammar.json_schema_to_gbnf(json.dumps(schema))
    if or_prose:  # which may not open as a model's own way of calling a tool would
        rules = re.sub(r"(?m)^root ::=", lambda _: r"root ::= [^{<\x00- ] [^\x00]* |", rules)
    return LlamaGrammar.from_string(rules, verbose=False)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
