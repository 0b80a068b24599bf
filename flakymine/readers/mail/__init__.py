"""Mail: mbox files, single mails and Pony Mail's JSON, and the notifications inside them."""

from flakymine.readers.mail.json_records import read_json
from flakymine.readers.mail.mbox import (
    is_mail,
    next_record_start,
    read_mail,
    read_stream,
    recognise,
)
from flakymine.readers.mail.mime import saved_page

__all__ = [
    "is_mail",
    "next_record_start",
    "read_json",
    "read_mail",
    "read_stream",
    "recognise",
    "saved_page",
]
