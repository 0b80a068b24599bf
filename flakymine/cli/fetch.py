"""Download a mailing list, a tracker's threads, runs of GitHub Actions or an archive file."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace

from flakymine.cli.output import plain

INCOMPLETE = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a list address, owner/repo, actions:owner/repo, jira:KEY, jira:JQL, gerrit:PROJECT, "
        "gitlab:PROJECT, mail-archive:ADDRESS or a URL",
    )
    parser.add_argument("folder", metavar="FOLDER", help="where to save; sources can share one")
    parser.add_argument(
        "--since", metavar="DATE", help="the first year, month or day: 2020-01, or 30d"
    )
    parser.add_argument("--until", metavar="DATE", help="the last year, month or day")
    parser.add_argument(
        "--search", metavar="WORDS", help="quick mode: only what the service's search finds"
    )
    parser.add_argument(
        "--server", metavar="URL", help="a server of your own, which also gets your token"
    )
    parser.add_argument(
        "--all-timelines",
        action="store_true",
        help="GitHub: get every thread's timeline, at a request or more each",
    )
    parser.add_argument(
        "--artifacts",
        metavar="PATTERN",
        help="Actions: which artifacts to take, as in 'junit-*' (default: test reports)",
    )
    parser.add_argument(
        "--max-wait",
        metavar="SECONDS",
        type=float,
        default=SUPPRESS,
        help="stop if a rate limit asks for a longer wait (default: just over an hour)",
    )


def run(args: Namespace) -> int:
    from flakymine.download import fetch

    names = ("since", "until", "search", "server", "all_timelines", "artifacts", "max_wait")
    options = {name: getattr(args, name) for name in names if name in args}
    download = fetch(args.source, args.folder, **options)
    for line in str(download).splitlines():
        print(plain(line))
    return INCOMPLETE if download.incomplete else 0
