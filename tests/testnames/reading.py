"""What flakymine makes of a text, as the tests of names ask for it."""

from flakymine.core.records import Message
from flakymine.extract.mentions import presented, read_title
from flakymine.extract.text import Text
from flakymine.testnames import find_tests


def mentions(text, origin):
    if origin == "title":
        return presented(*read_title(text))
    return Text(text).prose_mentions if origin == "prose" else find_tests(text, origin)


def subjects(title="", prose="", log="", action="opened", kind="issue"):
    body = f"{prose}\n```\n{log}\n```" if log else prose
    message = Message(title=title, body=body, action=action, thread_kind=kind)
    own_title = "" if action == "commented" else title
    return Text(body, opens_thread=action == "opened").subjects(message, own_title).tests
