"""The command line. Each command imports what it needs, so that `troth --help` is instant."""

import argparse
import gc
import logging
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)

    from bot import logs
    from bot.settings import SettingError
    from core.errors import Refusal
    from models.files import StorageError

    logs.start(logging.ERROR)
    try:
        return _run(options)
    except (SettingError, StorageError, Refusal) as error:
        print(f"troth: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141


def _run(options: argparse.Namespace) -> int:
    import asyncio

    from bot.settings import Settings

    settings = Settings.load()
    match options.command:
        case "serve":
            gc.disable()  # until it is serving: loading makes a great many objects, and hardly any garbage
            from bot import logs, serve

            logs.start(settings.log_level, as_json=settings.logs_json)
            asyncio.run(serve.run(settings))
        case "setup":
            from bot import setup

            setup.run(settings, options.parts)
        case "doctor":
            from bot import doctor

            return asyncio.run(doctor.run(settings))
        case "when":
            from bot import when

            return when.run(" ".join(options.text) or None, options.jsonl, settings.zone, options.plan_model)
        case "download":
            from bot import download

            return download.run(settings, options.model)
        case "recall":
            from bot.recall import commands

            return commands.recall(settings, " ".join(options.text), jsonl=options.jsonl, private=options.private)
        case "import" if options.kind != "history":
            from bot.importing import command

            return command.run(settings, options)
        case "import":
            from bot.recall import commands

            return commands.import_history(settings, options.path)
        case "backup" | "restore" | "rotate-key":
            from bot.backups import command as whole_database

            whole_database.run(settings, options)
        case _:
            from bot import terminal

            asyncio.run(terminal.run(settings, options.wait))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="troth",
        description="The assistant that keeps its word. With no command, it chats in the terminal.",
        epilog="Data and saved settings are in TROTH_HOME (~/.troth).",
    )
    parser.add_argument("--version", action="version", version=f"troth {version('troth')}")
    parser.set_defaults(command="chat", wait=0)
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    chat = commands.add_parser("chat", help="chat in the terminal, as the owner")
    chat.add_argument("--wait", type=_seconds, default=0, metavar="SECONDS", help="stay this long after the input ends")
    commands.add_parser("serve", help="run every configured channel, the clock and the web server")
    setup = commands.add_parser("setup", help="ask for chat apps and a model, try them and save them")
    setup.add_argument("parts", nargs="*", type=str.lower, metavar="PART", help="only these, such as slack or model")
    commands.add_parser("doctor", help="try each setting, service and queue, and say how to mend what fails")
    when = commands.add_parser("when", help="show how a phrase is read")
    when.add_argument("text", nargs="*", metavar="TEXT")
    when.add_argument("--jsonl", action="store_true", help="read cases from standard input, one JSON object a line")
    when.add_argument("--plan-model", metavar="MODEL", help="give what the grammar can't read to this local model")
    download = commands.add_parser("download", help="fetch a local model")
    download.add_argument(
        "model",
        nargs="?",
        metavar="MODEL",
        help="its Hugging Face name, or embeddings for recall's; the plan model if left out",
    )
    recall = commands.add_parser("recall", help="search the owner's history, notes and memory")
    recall.add_argument("text", nargs="*", metavar="TEXT")
    recall.add_argument("--jsonl", action="store_true", help='answer lines of {"query": ...} with {"ids": [...]}')
    recall.add_argument("--private", action="store_true", help="take in private notes")
    kinds = commands.add_parser("import", help="bring data in").add_subparsers(
        dest="kind", metavar="KIND", required=True
    )
    history = kinds.add_parser("history", help="JSON lines of id, at, speaker and text, as the owner's history")
    history.add_argument("path", type=Path, metavar="FILE")
    for name in ("OpenClaw", "Hermes", "nanobot"):
        peer = kinds.add_parser(name.lower(), help=f"{name}'s jobs and memory; a preview, unless you add --apply")
        peer.add_argument("path", type=Path, metavar="PATH", help="its home, its workspace or its jobs file")
        peer.add_argument("--apply", action="store_true", help="import, with the jobs paused")
        peer.add_argument("--owner", default="", metavar="NAME", help="who gets the memory, and jobs that name no chat")
        peer.add_argument("--chat", action="append", default=[], metavar="CHAT=NAME", help="who gets one chat's jobs")
        peer.add_argument("--timezone", default="", metavar="ZONE", help="for jobs whose zone is not stored")
        peer.add_argument("--again", action="store_true", help="bring back what was imported and then deleted")
    backup = commands.add_parser("backup", help="write all the data to a file, also while Troth runs")
    backup.add_argument("path", type=Path, metavar="FILE")
    backup.add_argument("--overwrite", action="store_true", help="write over an earlier backup of that name")
    restore = commands.add_parser("restore", help="bring a backup back, into SQLite or PostgreSQL")
    restore.add_argument("path", type=Path, metavar="FILE")
    restore.add_argument("--key", type=Path, metavar="KEY_FILE", help="its master key, if that is not this machine's")
    restore.add_argument("--replace", action="store_true", help="put it in place of the data that is there")
    restore.add_argument("--moving", action="store_true", help="Troth has not run since, so carry all work on")
    commands.add_parser("rotate-key", help="encrypt the data afresh, under a new master key")
    return parser


def _seconds(text: str) -> float:
    try:
        if 0 <= (seconds := float(text)) < float("inf"):
            return seconds
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds")
