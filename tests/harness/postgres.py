"""A PostgreSQL server of the tests' own, in a temporary folder, which listens only on a socket there."""

import contextlib
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil
import pytest

IS_CHOSEN = os.environ.get("TROTH_TEST_DATABASE") == "postgresql"
only_sqlite = pytest.mark.skipif(IS_CHOSEN, reason="is about SQLite's files")


def _program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = debians[-1] if debians else shutil.which(name)
    assert found, f"PostgreSQL's {name} is not installed"
    return found


class Server:
    def __init__(self, folder):
        self.folder = folder
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self._names = (f"troth{number}" for number in itertools.count())

    def create(self, *, durable):
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--username=troth", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        settings = {"listen_addresses": "", "unix_socket_directories": self.folder, "fsync": durable}
        with (self.folder / "data" / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def start(self):
        self._run("pg_ctl", "start", "--wait", f"--log={self.folder / 'log'}")

    def stop(self, mode="immediate"):
        """By default as in a crash."""
        self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    @property
    def pid(self):
        return int((self.folder / "data" / "postmaster.pid").read_text().split()[0])

    def fill_disk(self):
        """No process of the server's can write to a file any more. Only a new start ends that."""
        postmaster = psutil.Process(self.pid)
        for process in [postmaster, *postmaster.children()]:  # one may have ended meanwhile
            subprocess.run(["prlimit", f"--pid={process.pid}", "--fsize=0"], user=self._user, capture_output=True)

    def url(self, name):
        return f"postgresql://troth@/{name}?host={self.folder}"

    def new_database(self, template=None):
        """Returns its URL. `template` is that of one to copy."""
        name = next(self._names)
        sql(self.url("postgres"), f"CREATE DATABASE {name} TEMPLATE {_name_in(template) if template else 'template0'}")
        return self.url(name)

    def drop(self, url):
        sql(self.url("postgres"), f"DROP DATABASE {_name_in(url)} WITH (FORCE)")

    def _run(self, program, *arguments):
        command = [_program(program), f"--pgdata={self.folder / 'data'}", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@contextlib.contextmanager
def server(*, durable=False):
    with tempfile.TemporaryDirectory(prefix="troth-") as folder:
        own = Server(Path(folder))
        own.create(durable=durable)
        own.start()
        try:
            yield own
        finally:
            with contextlib.suppress(AssertionError):  # a test that failed may have left it stopped
                own.stop()


def sql(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def dump(url):
    """Every cell of every table."""
    tables = sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
    cells = [cell for (table,) in tables for row in sql(url, f'SELECT * FROM "{table}" ORDER BY 1') for cell in row]
    return b"\0".join(cell if isinstance(cell, bytes) else str(cell).encode() for cell in cells)


def _name_in(url):
    return url.partition("?")[0].rpartition("/")[2]
