"""Run git on a clone's objects without ever pointing it at the clone.

A repository's configuration can name programs to run in dozens of ways, and each release adds some.
So they are not switched off one by one. Git runs in an empty repository of our own, which holds a
copy of the branches and borrows the objects: the clone's configuration, hooks, attributes and
remotes do not exist for it, and there is nowhere to fetch a missing object from.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flakymine.core.decoding import decode
from flakymine.readers.git.layout import common_dir

_COPIED_FILES = ("HEAD", "packed-refs", "shallow")
_COPIED_FOLDERS = ("refs/heads", "refs/remotes", "reftable")
_STORAGE_FORMATS = {"extensions.objectformat": "sha256", "extensions.refstorage": "reftable"}


class GitError(Exception):
    """The clone as a whole cannot be read. The message is the reason that a user sees."""


class Sandbox:
    def __init__(self, clone: Path, home: Path) -> None:
        self.clone = clone
        self.home = home
        self._program = shutil.which("git")
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
            "GIT_DIR": str(home),
            "GIT_OBJECT_DIRECTORY": str(clone / "objects"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "HOME": str(home),
            "XDG_CONFIG_HOME": str(home),
        }

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        if self._program is None:
            raise GitError("reading a clone needs the git program, which is not on the PATH")
        return subprocess.Popen(
            [self._program, *arguments],
            cwd=self.home,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def run(self, *arguments: str) -> str | None:
        """What a command prints, or None if it fails."""
        with self.start(*arguments) as process:
            output = process.communicate()[0]
        return None if process.returncode else decode(output).strip()

    def settings(self) -> dict[str, str]:
        """The clone's configuration, read as data."""
        file = self.clone / "config"
        if not file.is_file():
            return {}
        listing = self.run("config", "--file", str(file), "--no-includes", "--null", "--list") or ""
        return {key: value for key, _, value in (e.partition("\n") for e in listing.split("\0"))}


class Dialogue:
    """A git command that stays alive and answers one line after another."""

    def __init__(self, sandbox: Sandbox, *arguments: str) -> None:
        self._sandbox = sandbox
        self._arguments = arguments
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, line: str) -> None:
        self._process = self._process or self._sandbox.start(*self._arguments)
        assert self._process.stdin
        # A git that has died gives no answer, which the caller sees.
        with suppress(OSError):
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def read_line(self) -> bytes:
        assert self._process and self._process.stdout
        return self._process.stdout.readline()

    def read(self, size: int) -> bytes:
        assert self._process and self._process.stdout
        return self._process.stdout.read(size)

    def close(self) -> None:
        """End the command. The next question starts it anew."""
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


@contextmanager
def open_sandbox(path: str) -> Iterator[Sandbox]:
    clone = common_dir(path).absolute()
    if not (clone / "objects").is_dir():
        raise GitError("its .git file points to a repository that is not there")
    with tempfile.TemporaryDirectory(prefix="flakymine-") as home:
        sandbox = Sandbox(clone, Path(home))
        _copy_branches(clone, sandbox.home)
        settings = sandbox.settings()
        formats = [
            f"{key.removeprefix('extensions.')} = {value}\n"
            for key, value in _STORAGE_FORMATS.items()
            if settings.get(key) == value
        ]
        (sandbox.home / "config").write_text(
            "[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\n" + "".join(formats)
        )
        yield sandbox


def _copy_branches(clone: Path, home: Path) -> None:
    (home / "refs").mkdir()
    files = [clone / name for name in _COPIED_FILES]
    files += [file for name in _COPIED_FOLDERS for file in (clone / name).rglob("*")]
    for file in filter(Path.is_file, files):
        copy = home / file.relative_to(clone)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
