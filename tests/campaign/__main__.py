"""Floods real Troth processes on every channel, breaks things under them, and checks from outside what they promise."""

import argparse
import asyncio
import contextlib
import logging
import signal
import sys
import tempfile
from pathlib import Path

from tests.campaign import campaign, report
from tests.harness import postgres


def show_progress(share):
    print(f"{share:.0%}", end="\r", file=sys.stderr, flush=True)


parser = argparse.ArgumentParser(prog="python -m tests.campaign", description=__doc__)
parser.add_argument("--seed", type=int, default=1, help="fixes the messages and the faults, though not their timing")
parser.add_argument("--postgresql", action="store_true", help="on a server of its own, in place of SQLite")
parser.add_argument("--workers", type=int, default=1, help="how many processes share PostgreSQL")
parser.add_argument("--short", action="store_true", help="the form that the tests run")
parser.add_argument("--scale", type=float, default=1, help="multiplies the messages, people and faults")
parser.add_argument("--diary", type=Path, help="write every message, fault and log line here; a breach does anyway")
options = parser.parse_args()
if options.workers < 1 or (options.workers > 1 and not options.postgresql):
    parser.error("--workers is 1, or more with --postgresql")

signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its processes and its server are stopped too
logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns itself at every sign-in
size = (campaign.SHORT if options.short else campaign.FULL).scaled(options.scale)
with (
    postgres.server(durable=True) if options.postgresql else contextlib.nullcontext() as server,
    tempfile.TemporaryDirectory(prefix="troth-") as folder,
):
    run = campaign.run(Path(folder), size, options.seed, server, options.workers, show_progress)
    record, verdict = asyncio.run(run)
print(report.of(record, verdict))
has_failed = report.has_failed(record, verdict)
if options.diary or has_failed:
    diary = options.diary or Path(tempfile.mkdtemp(prefix="troth-")) / "diary.txt"
    diary.write_text("\n".join(record.diary))
    print(f"Every message, fault and log line is in {diary}")
sys.exit(has_failed)
