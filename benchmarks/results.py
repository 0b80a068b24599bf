"""Mine many test reports, and triage beside much talk: `python -m benchmarks.results [REPORTS]`."""

import random
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import flakymine as fm
from benchmarks.measure import best_of, run_python

TESTS, MESSAGES, INCIDENTS = 1000, 100_000, 1000
START = datetime(2023, 1, 1, tzinfo=UTC)
MINE = """
import sys, flakymine as fm
study = fm.mine(sys.argv[1], store=sys.argv[2], workers=1, progress=False)
print(f"{study.runs.passed.sum():,} passes, {len(study.results):,} results,",
      f"{len(study.failure_rates()):,} rates")"""
TRIAGE = "import sys; from flakymine.cli import main; main(['triage', *sys.argv[1:]])"


def report(number: int, rng: random.Random) -> str:
    """A few tests fail and a few are skipped, so that no two reports list the same tests."""
    outcomes = dict.fromkeys(rng.sample(range(TESTS), 5), "<skipped/>")
    failure = f'<failure message="OSError: port {rng.randrange(9999)} is busy"/>'
    outcomes |= dict.fromkeys(rng.sample(range(TESTS), 3), failure)
    cases = (
        f'<testcase classname="tests.test_part{test % 90}" name="test_case_{test}" time="0.01">'
        f"{outcomes.get(test, '')}</testcase>\n"
        for test in range(TESTS)
    )
    stamp = (START + timedelta(hours=number)).isoformat()
    return f'<testsuite name="pytest" timestamp="{stamp}">\n{"".join(cases)}</testsuite>\n'


def talk() -> Iterator[fm.Message]:
    """Threads of ten messages. Each incident is a report and nine sightings."""
    for number in range(MESSAGES):
        thread, position = divmod(number, 10)
        title, body = f"Tidy part {thread}", "Looks good to me."
        if thread < INCIDENTS:
            test = f"tests/test_part{thread % 90}.py::test_case_{thread}"
            title = f"{test} is flaky"
            body = f"It failed again:\n```\nFAILED {test} - OSError: port {number} is busy\n```"
        yield fm.Message(
            repo="acme/kiln",
            thread=str(thread + 1),
            thread_kind="issue",
            action="commented" if position else "opened",
            comment_id=str(number) if position else None,
            title=title,
            body=body,
            created_at=START + timedelta(minutes=number),
        )


def main(reports: int = 10_000) -> None:
    rng = random.Random(1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(reports):
            path = folder / f"ci/run-{number // 2}/attempt-{number % 2 + 1}/junit.xml"
            path.parent.mkdir(parents=True)
            path.write_text(report(number, rng), encoding="utf-8")
        mined = run_python(MINE, folder / "ci", folder / "results.db")
        print(
            f"{reports:,} reports of {TESTS:,} tests: {mined.cpu_seconds:.0f} s of CPU,",
            f"{mined.peak_bytes / 1e6:.0f} MB at most,",
            f"a store of {(folder / 'results.db').stat().st_size / 1e6:.0f} MB; {mined.output}",
        )
        fm.mine(talk(), store=folder / "talk.db", workers=1, progress=False)
        triaged = best_of(3, TRIAGE, path, folder / "talk.db")
        print(
            f"triage with {MESSAGES:,} messages and {INCIDENTS:,} incidents, start-up included:",
            f"{triaged.cpu_seconds:.2f} s of CPU. {triaged.output.splitlines()[-1]}",
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
