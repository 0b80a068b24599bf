"""Download a project's archives as raw files that the readers understand."""

from __future__ import annotations

from contextlib import closing
from os import PathLike

from flakymine.core.arguments import checked_path
from flakymine.core.errors import FlakymineError
from flakymine.core.periods import When
from flakymine.download.client import Client, DownloadError
from flakymine.download.job import Download, Job
from flakymine.download.sources import narrowed, parse_source
from flakymine.download.times import Span

__all__ = ["Download", "fetch"]


def fetch(
    source: str,
    folder: str | PathLike[str],
    *,
    since: When = None,
    until: When = None,
    search: str | None = None,
    server: str | None = None,
    all_timelines: bool = False,
    artifacts: str | None = None,
    max_wait: float = 3700,
    progress: bool | None = None,
) -> Download:
    """Download `source` into `folder`. Calling it again does only the new work.

    Args:
        source: A Pony Mail list address, `owner/repo`, `actions:owner/repo`, `jira:KEY`,
            `jira:JQL`, `gerrit:PROJECT`, `gitlab:PROJECT`, `mail-archive:ADDRESS`, a URL on one
            of those services, or the URL of an archive file.
        folder: Where the source gets a folder of its own. Any number of sources can share it.
        since: The first year, month or day wanted, such as `"2020-01"`, or `"30d"`.
        until: The last one wanted.
        search: Take only what the service's own search finds for this.
        server: The service's URL, if it is not github.com, gitlab.com, Apache's or
            mail-archive.com.
        all_timelines: Get the timeline of every GitHub thread, at a request or more each.
        artifacts: Which artifacts of GitHub Actions to take, as a pattern such as `"junit-*"`.
            By default, those whose name suggests test reports.
        max_wait: The longest wait for a rate limit, in seconds. A longer one ends the download.
        progress: Whether to show a progress bar. By default, only where someone is watching.

    Returns:
        What was done. Its `incomplete` says what may be missing.

    Raises:
        FlakymineError: The arguments are wrong, the folder cannot be written, or a fault came
            before anything was saved.
    """
    texts = {"source": source, "search": search, "server": server, "artifacts": artifacts}
    for option, text in texts.items():
        if not isinstance(text, str) and (text is not None or option == "source"):
            raise FlakymineError(f"{option} must be one text, not {type(text).__name__}")
    root = checked_path(folder, "folder")
    if not (isinstance(max_wait, int | float) and max_wait >= 0):
        raise FlakymineError("max_wait must be zero or more seconds")
    period = Span.between(since, until)
    target = narrowed(
        parse_source(source, server),
        dated=period != Span(),
        search=search,
        all_timelines=all_timelines,
        artifacts=artifacts,
    )
    with closing(Client(max_wait)) as client:
        job = Job(client, root, period, progress)
        try:
            target.download(job)
        except DownloadError as error:
            if not (job.folder and job.folder.written):
                raise
            job.incomplete.append(f"stopped early: {error}")
        except OSError as error:
            raise FlakymineError(f"cannot write to {folder}: {error.strerror or error}") from error
        return job.result()
