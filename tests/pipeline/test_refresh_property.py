"""A refreshed store equals a fresh run, after any sequence of things that happen to files."""

import gzip
import json
import random
from dataclasses import dataclass, field
from email.utils import format_datetime
from pathlib import Path

import pytest

import flakymine as fm
from flakymine.pipeline import ingest
from tests.builders import TABLES, assert_same_tables, at

EVERY_TABLE = (*TABLES, "threads", "activity", "results", "runs")
TESTS = ("test_glaze", "test_fire", "test_cool")
TALK = ("Thanks!", "retest this please", "Seen again today.", "Code Amber", "Same as #1.")


def amber(message):
    return "flaky_report" if "Code Amber" in message.body else None


@dataclass
class World:
    """A tracker and a list that go on, and a folder of what was saved of them."""

    folder: Path
    rng: random.Random
    day: int = 0
    issues: list = field(default_factory=list)
    mails: list = field(default_factory=list)
    options: dict = field(default_factory=lambda: {"repo": "acme/kiln", "config": {}, "rules": []})
    study: object = None

    def now(self):
        self.day += 1
        return at(days=self.day).isoformat()

    def export(self, name="issues.json"):
        (self.folder / name).write_text(json.dumps(self.issues))

    def open_issue(self):
        test, number, now = self.rng.choice(TESTS), len(self.issues) + 1, self.now()
        title = self.rng.choice([f"{test} is flaky", "Typo in the guide"])
        issue = {"number": number, "title": title, "body": "", "author": {"login": "odile"}}
        self.issues.append(issue | {"createdAt": now, "updatedAt": now, "state": "OPEN"})
        self.issues[-1]["comments"] = []
        self.export()

    def comment(self):
        issue, now = self.rng.choice(self.issues), self.now()
        comment = {"body": self.rng.choice(TALK), "author": {"login": "bertil"}, "createdAt": now}
        issue["comments"].append(comment)
        issue["updatedAt"] = now
        self.export()

    def edit_or_delete_a_comment(self):
        comments = self.rng.choice(self.issues)["comments"]
        if comments and self.rng.random() < 0.5:
            comments.pop()
        elif comments:
            comments[0]["body"] = self.rng.choice(TALK)
        self.export()

    def close_or_reopen(self):
        issue, now = self.rng.choice(self.issues), self.now()
        is_open = issue["state"] == "OPEN"
        issue.update(state="CLOSED" if is_open else "OPEN", closedAt=now if is_open else None)
        issue["updatedAt"] = now
        self.export()

    def keep_an_export_of_today(self):
        self.export(f"issues-{self.day}.json")

    def write_mail(self):
        number, parent = len(self.mails), self.rng.randrange(len(self.mails) + 3)
        reply = f"In-Reply-To: <{parent}@example.org>\n" if parent != number else ""
        text = self.rng.choice([*TALK, f"{self.rng.choice(TESTS)} is flaky, I am afraid."])
        self.day += 1
        self.mails.append(
            "From odile@example.org Mon Mar  1 09:00:00 2027\nFrom: odile@example.org\n"
            f"To: dev@kiln.example.org\nSubject: Note {number}\n{reply}"
            f"Date: {format_datetime(at(days=self.day))}\nMessage-ID: <{number}@example.org>\n\n"
            f"{text}\nRegards from the pottery, and until the next firing.\n\n"
        )
        self.download_mail()

    def download_mail(self):
        (self.folder / "list.mbox").write_text("".join(self.mails))
        (self.folder / "list.gz").write_bytes(
            gzip.compress("".join(self.mails).encode(), 0, mtime=0)
        )

    def damage_a_download_and_mend_it(self):
        path = self.folder / self.rng.choice(["list.gz", "list.mbox", "issues.json"])
        good = path.read_bytes()
        is_flipped = path.suffix == ".gz" and self.rng.random() < 0.5
        cut = good[: self.rng.randrange(len(good))]
        path.write_bytes(good.replace(b"<0@example", b"<X@example") if is_flipped else cut)
        self.refresh()
        path.write_bytes(good)

    def report_tests(self):
        test = self.rng.choice(TESTS)
        (self.folder / "junit.xml").write_text(
            f'<testsuite name="kiln" tests="1"><testcase classname="kiln" name="{test}">'
            '<failure message="too hot"/></testcase></testsuite>'
        )

    def correct_the_repo(self):
        self.options["repo"] = self.rng.choice(["acme/kiln", "acme/klin", "acme/oven"])

    def change_the_configuration(self):
        self.options["config"] = self.rng.choice(
            [
                {},
                {"repo_aliases": {"acme/klin": "acme/kiln"}},
                {"test_aliases": {"test_fire": "test_cool"}},
                {"corrections": [{"message": "acme/kiln#1/opened", "labels": ["flaky_report"]}]},
            ]
        )

    def change_the_rules(self):
        self.options["rules"] = [] if self.options["rules"] else [amber]

    def change_what_is_kept(self):
        self.options["keep"] = "all" if self.options["keep"] == "relevant" else "relevant"

    def export_into_the_folder(self):
        self.study.export(self.folder / "tables", self.rng.choice(["csv", "jsonl"]))

    def add_or_delete_a_stray_file(self):
        stray = self.folder / "notes.txt"
        stray.unlink() if stray.exists() else stray.write_text("Buy more clay.")

    def refresh(self):
        self.study = fm.mine(self.folder, store=self.folder / "study.db", workers=1, **self.options)
        return self.study


STEPS = (
    *(World.open_issue, World.comment, World.write_mail, World.close_or_reopen) * 2,
    World.edit_or_delete_a_comment,
    World.keep_an_export_of_today,
    *(World.damage_a_download_and_mend_it,) * 2,
    World.report_tests,
    World.correct_the_repo,
    World.change_the_configuration,
    World.change_the_rules,
    World.change_what_is_kept,
    World.export_into_the_folder,
    World.add_or_delete_a_stray_file,
)


@pytest.mark.parametrize("seed", [0, 1, 2, 15])
def test_a_refreshed_store_equals_a_fresh_run(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", 700)
    world = World(tmp_path, random.Random(seed))
    world.options["keep"] = ("all", "relevant")[seed % 2]
    for step in (World.open_issue, World.write_mail) * 3:
        step(world)
    world.refresh()
    for _ in range(10):
        for step in world.rng.choices(STEPS, k=world.rng.choice([1, 1, 3])):
            print(step.__name__)
            step(world)
        refreshed = world.refresh()
        assert_same_tables(refreshed, fm.mine(tmp_path, workers=1, **world.options), EVERY_TABLE)
    assert len(refreshed.activity) > 0
