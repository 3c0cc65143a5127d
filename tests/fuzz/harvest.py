"""A fuzzer's dictionary and examples, read from the source and the tests, so that they never fall behind."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def words(globs):
    """Those in the patterns and other strings of the source. Docstrings and sentences are for people."""
    strings = [one for one in _strings(globs) if not re.fullmatch(r"(?s)[A-Z].* .*[.?]\s*", one)]
    return sorted({word for one in strings for word in re.findall(r"[^\W\d]{2,}", re.sub(r"\\.|\?P<\w+>", " ", one))})


def examples(globs):
    return sorted({one for one in _strings(globs) if (" " in one or one.startswith("/")) and len(one) < 400})


def source_of(target):
    """Its `SOURCE`, without importing it: what is to be traced must be known before that."""
    tree = ast.parse((ROOT / "tests/fuzz/targets" / f"{target}.py").read_text())
    assigned = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}
    return ast.literal_eval(assigned["SOURCE"])


def modules(globs):
    paths = (path.relative_to(ROOT).with_suffix("") for glob in globs for path in ROOT.glob(glob))
    return {".".join(path.parts).removesuffix(".__init__") for path in paths}


def _strings(globs):
    for path in sorted(path for glob in globs for path in ROOT.glob(glob)):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
