"""Small invented inputs, and a way to read them."""

import io
import json
import tarfile
import zipfile

from flakymine.core.records import Message, Problem
from flakymine.readers import find_inputs, read_part, split

WHOLE = 1 << 40


def issue(number, body="It fails in the café now and then."):
    return {
        "number": number,
        "title": f"test_drain is flaky ({number})",
        "html_url": f"https://github.com/acme/widget/issues/{number}",
        "body": body,
        "user": {"login": "ann"},
        "created_at": "2021-03-04T05:06:07Z",
    }


def json_lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values).encode()


def mail(number):
    return (
        f"From: Ann Lee <ann@example.org>\nDate: Thu, 4 Mar 2021 05:06:07 +0000\n"
        f"Subject: Question {number}\nMessage-ID: <{number}@example.org>\n"
        f"Content-Type: text/plain; charset=utf-8\n\nIs build {number} of the café green?\n"
    ).encode()


def mbox(numbers):
    envelope = b"From ann@example.org Thu Mar  4 05:06:07 2021\n"
    return b"".join(envelope + mail(number) + b"\n" for number in numbers)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return packed.getvalue()


def read(*paths, part_bytes=WHOLE):
    """The messages and the problems."""
    parts = [part for found in find_inputs(paths) for part in split(found, part_bytes)]
    items = [item for part in parts for item in read_part(part)]
    return (
        [item for item in items if isinstance(item, Message)],
        [item for item in items if isinstance(item, Problem)],
    )


def read_bytes(folder, data):
    (folder / "input").write_bytes(data)
    return read(folder / "input")


def numbers(messages):
    """Which of the issues or mails above these are."""
    return [int(message.thread.partition("@")[0]) for message in messages]
