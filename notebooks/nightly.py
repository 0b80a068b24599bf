"""A nightly job: download what is new, refresh the store, and write the report.

    python nightly.py WORK_FOLDER [SOURCE...] [--since DATE]

It mines whatever lies in WORK_FOLDER/archive. If a download fails or may be incomplete, the report
is still written from what there is, and the exit status is 1.
"""

import argparse
from pathlib import Path

import flakymine as fm

parser = argparse.ArgumentParser(description="Refresh a study of flaky tests.")
parser.add_argument("folder", type=Path)
parser.add_argument("sources", nargs="*", help="a list's address, owner/repo or jira:KEY")
parser.add_argument("--since", help="the first year or month to download: 2023-01")
args = parser.parse_args()

missing = []
for source in args.sources:
    try:
        download = fm.fetch(source, args.folder / "archive", since=args.since)
        print(download)
        missing += download.incomplete
    except fm.FlakymineError as error:
        missing.append(str(error))

try:
    study = fm.mine(args.folder / "archive", store=args.folder / "study.db")
    print(study)
    print(study.changes(since="7d")[["change", "test", "url"]].to_string(index=False))
    print(study.to_fix()[["test", "recent", "url"]].head(10).to_string(index=False))
    print("Wrote", study.report(args.folder / "report.html"))
except fm.FlakymineError as error:
    missing.append(str(error))

if missing:
    raise SystemExit("\n".join(f"nightly: {line}" for line in missing))
