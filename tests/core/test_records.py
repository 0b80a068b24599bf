import dataclasses
import pickle

import pandas as pd
import pytest

from flakymine.core.records import Message, text_fingerprint


def test_a_message_serves_wherever_a_frozen_dataclass_does():
    message = Message(repo="acme/kiln", thread="7", body="retest this please")
    assert dataclasses.replace(message, body="ok") == Message(
        repo="acme/kiln", thread="7", body="ok"
    )
    assert pd.DataFrame([message]).loc[0, ["repo", "body"]].tolist() == [message.repo, message.body]
    assert {pickle.loads(pickle.dumps(message))} == {message}
    with pytest.raises(AttributeError):
        message.body = ""


def test_a_fingerprint_outlasts_wrapping_and_lost_accents_but_not_other_words():
    assert text_fingerprint("The café test\n  fails.") == text_fingerprint("The caf? test fails")
    assert text_fingerprint("run 1") != text_fingerprint("run 2")
    assert text_fingerprint("测试 失败") == text_fingerprint("测试失败") != text_fingerprint("测试")
