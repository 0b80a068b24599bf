import msgspec

from flakymine.core.config import load_config
from flakymine.labelling import read_threads
from flakymine.linking import link
from tests.linking.stories import issue, linked, pull

FLAKY = "test_wick is flaky"
REMARK = "The failure of test_wick is unrelated, it is flaky."


def linked_with_doubt(chance, *stories):
    """As if the model gave the first thread this probability."""
    config = load_config({"method": "rules"})
    threads = [{message.id: message for message in story.messages} for story in stories]
    notes = [list(own) for _, own in read_threads(threads, config, whole=True)]
    scores = notes[0][0].scores
    scores = msgspec.structs.replace(scores, topic=scores.topic._replace(confidence=chance))
    notes[0][0] = notes[0][0]._replace(scores=scores)
    return link(notes, config)


def test_a_doubtful_report_does_not_make_its_fix_and_backport_sure():
    fix = pull(11, "Wait for the oil", 1, "Fixes #10").merged(2)
    backport = pull(12, "[1.2] Wait for the oil", 3, "Backport of #11").merged(4)
    result = linked_with_doubt(0.55, issue(10, FLAKY, 0), fix, backport)
    [incident] = result.incidents
    assert (incident.confidence, incident.threads) == (0.55, ("10", "11", "12"))
    assert incident.links == ("11 resolves 10", "12 repeats 11")
    assert max(event.confidence for event in result.events) == 0.55


def test_a_remark_adds_a_little_to_a_doubtful_report():
    remark = pull(20, "Add paging", 0).says(1, REMARK)
    [incident] = linked_with_doubt(0.55, issue(10, FLAKY, 0), remark).incidents
    assert 0.55 < incident.confidence < 0.7
    assert incident.basis == "a report whose title calls it flaky"


def test_a_remark_alone_is_less_sure_than_its_label():
    result = linked(pull(20, "Add paging", 0).says(1, REMARK))
    assert result.incidents[0].basis == "a remark in passing"
    assert result.incidents[0].confidence < result.events[0].confidence


def test_only_the_users_word_is_certain():
    report = issue(10, FLAKY, 0)
    said = [{"message": "lantern/lantern#10/opened", "labels": ["flaky_report"]}]
    [found], [corrected] = linked(report).incidents, linked(report, corrections=said).incidents
    assert found.confidence < corrected.confidence == 1
    assert corrected.basis == "your own label"
