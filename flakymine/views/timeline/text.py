"""A timeline as plain text."""

from __future__ import annotations

from collections.abc import Iterator

from flakymine.analysis.history import History
from flakymine.core.plurals import counted
from flakymine.views.wording import (
    LABEL_WORDS,
    confidence_in,
    dated,
    dated_result,
    facts_of,
    one_line,
    place_of,
    remarks_on,
    status_of,
    story_of,
)

_LAST_RESULTS = 5


def timeline_text(history: History) -> str:
    heading = f"{one_line(history.name)}: {status_of(history)}\n{', '.join(facts_of(history))}"
    parts = (_incidents(history), _results(history), _steps(history))
    return "\n\n".join(filter(None, [heading, *map("\n".join, parts)]))


def _incidents(history: History) -> Iterator[str]:
    for number, incident in enumerate(history.incidents, 1):
        yield f"Incident {number}, {dated(incident.opened_at)}: {story_of(incident, history.now)}"
        yield f"  {confidence_in(incident)}"


def _results(history: History) -> Iterator[str]:
    if earlier := len(history.results[:-_LAST_RESULTS]):
        yield f"{counted(earlier, 'earlier failure')} in CI, then:"
    for result in history.results[-_LAST_RESULTS:]:
        yield dated_result(result) + f": {one_line(result.error, 80)}" * bool(result.error)


def _steps(history: History) -> Iterator[str]:
    numbers: dict[str | None, int] = {i.id: n for n, i in enumerate(history.incidents, 1)}
    place_width = max((len(place_of(step)) for step in history.steps), default=0)
    for step in history.steps:
        when = dated(step.occurred_at, step.date_precision)
        number = f"[{numbers.get(step.incident_id, '-')}] " if len(numbers) > 1 else ""
        words = LABEL_WORDS[step.label]
        start = f"{when:16}  {number}{words:12}  {place_of(step):{place_width}}  "
        evidence = f'"{quote}"' if (quote := one_line(history.quote(step), 120)) else ""
        yield f"{start}{evidence}{remarks_on(step)}".rstrip()
        if step.url:
            yield f"{'':18}{one_line(step.url, 2000)}"
    if any(step.occurred_at for step in history.steps):
        estimated = any(step.date_precision == "estimated" for step in history.steps)
        yield f"\nTimes are UTC{'; ~ marks an estimated date' if estimated else ''}."
