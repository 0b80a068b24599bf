"""Accuracy of causes, and of re-runs in free text, on rows that no wording was written from.

python -m benchmarks.wordings REFERENCE
"""

from __future__ import annotations

import argparse
import hashlib
import json
import lzma
from collections.abc import Iterator
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from flakymine.core.bundled import bundled
from flakymine.core.config import Config
from flakymine.extract.reruns import find_rerun
from flakymine.extract.text import Text
from flakymine.learning.causes import cross_validate, known_examples
from flakymine.learning.training.reference import Reference


def judged_reruns(folder: Path) -> Iterator[tuple[bool, bool]]:
    """The truth and the rules' answer. A paragraph is known by its issue and a digest."""
    rows = map(json.loads, (bundled("reruns") / "jira.jsonl").read_bytes().splitlines())
    truths = {(row["key"], row["sha256"]): row["rerun"] for row in rows}
    keys = {key for key, _ in truths}
    with lzma.open(folder / "samples/corpora/apache-jira-flaky-search.jsonl.xz") as lines:
        issues = [issue for issue in map(json.loads, lines) if issue["key"] in keys]
    for issue in issues:
        for paragraph in Text(issue["comments"]).prose.split("\n\n"):
            digest = hashlib.sha256(" ".join(paragraph.split()).encode()).hexdigest()[:12]
            if (truth := truths.pop((issue["key"], digest), None)) is not None:
                found = find_rerun(
                    paragraph, author=None, is_bot=False, config=Config(), thread_kind="issue"
                )
                yield truth, found is not None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("reference", help="the folder with truth/ and samples/corpora/")
    reference = Reference(parser.parse_args().reference)
    truths, found = zip(*judged_reruns(reference.folder), strict=True)
    precision, recall, f1, _ = precision_recall_fscore_support(truths, found, average="binary")
    print(f"re-runs, {len(truths)} paragraphs: {f1=:.2f} {precision=:.2f} {recall=:.2f}")
    print("causes:", cross_validate(list(known_examples(reference))))


if __name__ == "__main__":
    main()
