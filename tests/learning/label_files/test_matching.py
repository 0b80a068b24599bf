import pytest

from flakymine import Message
from flakymine.core.config import Config
from flakymine.learning.label_files import MessageIndex, read_labelled

URL = "https://example.org/otter/den/pull/5"
OPENED = Message(repo="otter/den", thread="5", action="opened", url=URL)
MERGED = Message(repo="otter/den", thread="5", action="merged", url=URL)
COMMENT = Message(repo="otter/den", thread="5", comment_id="90", url=f"{URL}#issuecomment-90")
ELSEWHERE = Message(repo="otter/raft", thread="5", action="opened")
TICKET = Message(thread="DEN-5", action="opened")


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ({"id": MERGED.id}, [MERGED]),
        ({"url": COMMENT.url}, [COMMENT]),
        ({"url": URL}, [OPENED]),
        ({"url": URL, "action": "merged"}, [MERGED]),
        ({"repo": "Otter/Den", "thread": 5, "comment_id": 90}, [COMMENT]),
        ({"repo": "otter/old-den", "thread": "5", "action": "merged"}, [MERGED]),
        ({"key": "DEN-5"}, [TICKET]),
        ({"thread": "5"}, [OPENED, ELSEWHERE]),
        ({"repo": "otter/den", "thread": "5", "action": "commented"}, []),
        ({"repo": "otter/den", "thread": "5", "comment_id": "91"}, []),
    ],
)
def test_a_row_finds_the_messages_that_it_can_mean(fields, found):
    config = Config(repo_aliases={"otter/old-den": "otter/den"})
    index = MessageIndex([OPENED, MERGED, COMMENT, ELSEWHERE, TICKET], config)
    [row] = read_labelled([{**fields, "labels": []}])
    assert index.find(row) == found
