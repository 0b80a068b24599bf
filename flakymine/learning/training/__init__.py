"""Train the model: on a user's own labels, or from nothing as the shipped one was."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import msgspec

from flakymine.core.arguments import checked_path
from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.core.files import check_output, write_file
from flakymine.labelling.model import SHIPPED_WEIGHTS, Model, load_model
from flakymine.learning.label_files import LabelledRow, LabelledSource, MessageIndex, read_labelled
from flakymine.learning.training.examples import KnownThread, examples_of
from flakymine.learning.training.fitting import adapt, fit
from flakymine.learning.training.reference import Reference, read_threads_of
from flakymine.pipeline.reading import Source

_Path = str | PathLike[str]

# Every model begins so, that of an earlier release too.
_MODEL_KEYS = (b'{"format":', b'{"classifiers":')


def train(labels: LabelledSource, *archives: Source, output: _Path) -> Path:
    """Adapt the shipped model to labelled messages, and write it to `output`.

    To use the result, give its path as `model` in the configuration.

    Args:
        labels: A JSON Lines or CSV file, a list of mappings or a DataFrame. A row holds its own
            text, or points to a message by id, URL or thread. In place of `labels` it may say
            whether its whole thread is about a `flaky` test.
        archives: What the rows point into: anything that `mine` takes, studies too.
        output: A new file, or an earlier model. No other file is replaced.
    """
    path = _checked_output(output)
    answered = (row for row in read_labelled(labels) if (row.labels, row.flaky) != (None, None))
    rows = [row for row in answered if not row.unsure]
    examples = examples_of(_known_threads(rows, archives), gated=False)
    if not examples:
        raise FlakymineError("no row has both labels and a message to learn from")
    return write_model(adapt(load_model(None), examples), path)


def retrain(reference: _Path, output: _Path | None = None) -> Path:
    """Train from nothing on a reference folder, less what is held out or set aside.

    Without `output` it replaces all that ships, the ranker of test names first: the model sees the
    tests that it chooses.
    """
    path = _checked_output(output or SHIPPED_WEIGHTS)
    known = list(Reference(reference).known_threads())
    if output is None:
        from flakymine.learning.causes import rebuild_causes
        from flakymine.learning.names import rebuild_ranker

        rebuild_causes(Reference(reference))
        rebuild_ranker(known)
    return write_model(fit(examples_of(known)), path)


def write_model(model: Model, output: _Path) -> Path:
    content = msgspec.json.format(msgspec.json.encode(model, order="sorted"), indent=1)
    return write_file(_checked_output(output), content + b"\n")


def _checked_output(output: _Path) -> Path:
    path = checked_path(output, "output")
    check_output(path)
    if path.is_file():
        with path.open("rb") as file:
            start = b"".join(file.read(64).split())
        if start and not start.startswith(_MODEL_KEYS):
            raise FlakymineError(f"{path} is not a model, so it is not replaced: write elsewhere")
    return path


def _known_threads(rows: Iterable[LabelledRow], archives: Iterable[Source]) -> list[KnownThread]:
    """Each row's message in its thread, or alone if only the row holds it."""
    threads = read_threads_of(archives)
    homes = {id(one): (at, key) for at, own in enumerate(threads) for key, one in own.items()}
    index = MessageIndex((one for own in threads for one in own.values()), Config())
    known: dict[int | str, KnownThread] = {}
    place: int | str
    for row in rows:
        found = index.find(row)
        if len(found) == 1:
            at, key = homes[id(found[0])]
            place, thread = at, known.get(at) or KnownThread(threads[at], {})
        elif message := row.own_message():
            place, key, thread = row.place, "", KnownThread({"": message}, {})
        else:
            raise FlakymineError(
                f"{row.place}: the row has no text, and the archives hold no such message"
            )
        if row.labels is None:
            known[place] = thread._replace(flaky=row.flaky)
        else:
            known[place] = thread._replace(labels={**thread.labels, key: row.labels})
    return list(known.values())
