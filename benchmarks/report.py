"""Write a report of many tests and use it in Chromium: `python -m benchmarks.report [TESTS]`."""

import random
import shutil
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import flakymine as fm

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
TYPE = "byId('search').value = '{}'; byId('search').dispatchEvent(new Event('input'))"
ACTIONS = {
    "search": TYPE.format("case_77"),
    "clear the search": TYPE.format(""),
    "sort": "document.querySelector('#all th button').click()",
    "open a timeline": "document.querySelector('#all tbody a').click()",
}
TIMED = """async () => {
    const started = performance.now();
    %s;
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    return performance.now() - started;
}"""


def story(number: int, rng: random.Random) -> Iterator[fm.Message]:
    """A report, some sightings and, for most tests, a fix."""
    test, issue, pull = (
        f"tests/test_part{number % 90}.py::test_case_{number}",
        2 * number,
        2 * number + 1,
    )
    acts = [(issue, "issue", "opened", f"{test} is flaky", "")]
    for run in rng.sample(range(10**6), rng.randint(1, 14)):
        acts.append(
            (issue, "issue", "commented", None, f"Again: https://ci.example.org/job/{run}/")
        )
    if number % 4:
        for action in ("opened", "merged"):
            acts.append((pull, "pull", action, f"Fix flaky {test}", f"Fixes #{issue}"))
    moment = datetime(2019, 1, 1, tzinfo=UTC) + timedelta(days=rng.uniform(0, 1400))
    for thread, kind, action, title, body in acts:
        moment += timedelta(days=rng.expovariate(1 / 9))
        yield fm.Message(
            repo="example/large",
            thread=str(thread),
            thread_kind=kind,
            action=action,
            title=title,
            body=body,
            created_at=moment,
            date_precision="second",
            url=f"https://example.org/example/large/issues/{thread}#issuecomment-{rng.getrandbits(30)}",
        )


def main() -> None:
    rng, tests = random.Random(0), int(sys.argv[1]) if sys.argv[1:] else 2000
    study = fm.mine(message for number in range(1, tests + 1) for message in story(number, rng))
    print(f"{len(study.tests):,} tests, {len(study.events):,} events")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        started = time.process_time()
        path = study.report(Path(folder, "report.html"))
        seconds = time.process_time() - started
        print(f"write: {seconds:.1f} s of CPU, {path.stat().st_size / 1e6:.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(offline=True)
        started = time.perf_counter()
        page.goto(path.as_uri())
        print(f"load: {time.perf_counter() - started:.1f} s")
        for name, script in ACTIONS.items():
            print(f"{name}: {page.evaluate(TIMED % script):.0f} ms")


if __name__ == "__main__":
    main()
