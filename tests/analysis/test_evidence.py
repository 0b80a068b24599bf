import pytest

import flakymine as fm
from flakymine.analysis.evidence import sentence_around


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        ("Thanks! The v1.2 job is\nflaky, I think. Bye.", "The v1.2 job is flaky, I think."),
        ("Hello\n\nflaky again\n```\nlog\n```", "flaky again"),
        ("padding " * 20 + "flaky" + " padding" * 20, f"…{'padding ' * 12}flaky{' padding' * 12}…"),
        ("nothing of the kind", ""),
    ],
)
def test_the_sentence_that_holds_the_evidence(body, sentence):
    assert sentence_around("flaky", body) == sentence


def test_a_timeline_quotes_titles_and_comments():
    excerpts = fm.mine(fm.sample_archive()).timeline("test_gzip").events.excerpt.tolist()
    assert "Wait for the flush before reading in test_gzip" in excerpts
    assert "The linux-cpu failure is the flaky test_gzip from #128, not this change." in excerpts
