"""Train the model: on a user's own labels, or from nothing as the shipped one was."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import msgspec

from flakymine.core.bundled import bundled
from flakymine.core.errors import FlakymineError
from flakymine.core.records import Message
from flakymine.labelling.model import Model, load_model
from flakymine.learning.label_files import LabelledSource, read_labelled
from flakymine.learning.training.corpora import read_corpus, read_messages
from flakymine.learning.training.examples import Example, labelled_examples, weak_examples
from flakymine.learning.training.fitting import fit

_Path = str | PathLike[str]

_TRUTH_FILES = ("*.messages.jsonl", "*.issues.jsonl", "written-cases.jsonl")


def train(labels: LabelledSource, *archives: _Path, output: _Path) -> Path:
    """Adapt the shipped model to labelled messages, and write it to `output`.

    A row holds its own text, or points to a message of the `archives` by id, URL or thread. To use
    the result, give its path as `model` in the configuration.
    """
    examples = list(labelled_examples(read_labelled(labels), list(read_messages(archives))))
    if not examples:
        raise FlakymineError("no row has both labels and a message to learn from")
    return _write(fit(examples, list(_written_examples()), base=load_model(None)), output)


def retrain(reference: _Path, output: _Path) -> Path:
    """Train from nothing on a folder's `truth/` and `samples/corpora/`, less what is held out."""
    folder = Path(reference).expanduser()
    corpora = sorted(folder.glob("samples/corpora/*"))
    truth = sorted(path for pattern in _TRUTH_FILES for path in folder.glob(f"truth/{pattern}"))
    if not corpora or not truth:
        raise FlakymineError(f"{folder} must hold labels in truth/ and threads in samples/corpora/")
    rows = [row for path in truth for row in read_labelled(path) if row.in_part("development")]
    written = list(_written_examples())
    wanted = {row.thread for row in rows}
    labelled: list[Message] = []
    weak: list[Example] = []
    for corpus in corpora:
        threads = read_corpus(corpus)
        labelled += (one for thread in threads if thread[0].thread in wanted for one in thread)
        weak += weak_examples([thread for thread in threads if thread[0].thread not in wanted])
    return _write(fit([*labelled_examples(rows, labelled), *written], weak), output)


def _written_examples() -> Iterator[Example]:
    return labelled_examples(read_labelled(bundled("labelled") / "messages.jsonl"), [])


def _write(model: Model, output: _Path) -> Path:
    path = Path(output).expanduser()
    try:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(model, order="sorted"), indent=1))
    except OSError as error:
        raise FlakymineError(f"cannot write the model {path}: {error.strerror}") from None
    return path
