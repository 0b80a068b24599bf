"""The command line. Each command is a module with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from flakymine import FlakymineError, __version__
from flakymine.cli.output import plain

COMMANDS = (
    "fetch",
    "mine",
    "timeline",
    "known",
    "triage",
    "quarantine",
    "changes",
    "compare",
    "report",
    "export",
    "bundle",
    "evaluate",
    "agreement",
    "validate",
    "train",
)
_ERROR, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_ERROR, f"{self.prog}: {plain(message)} (see {self.prog} --help)\n")


class _CommandParser(_Parser):
    """Options may stand anywhere. Plain argparse loses a PATH that follows one."""

    _intermixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        # Intermixed parsing calls this method in turn.
        if self._intermixing:
            return super().parse_known_args(args, namespace)
        self._intermixing = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._intermixing = False


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="flakymine", description="Mine a project's archives for flaky tests.")
    parser.add_argument("--version", action="version", version=f"flakymine {__version__}")
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=_CommandParser
    )
    for name in COMMANDS:
        module = import_module(f"flakymine.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Archive text holds characters that a console's code page may lack.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = build_parser().parse_args(argv)
    try:
        status: int = args.run(args)
        print(end="", flush=True)  # So that a failure to write shows here.
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (FlakymineError, OSError) as error:
        print(f"flakymine: {plain(str(error))}", file=sys.stderr)
        return _ERROR
    except KeyboardInterrupt:
        print("flakymine: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status
