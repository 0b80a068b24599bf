"""Jira's JSON and XML exports. A reader returns None for what is not Jira's."""

from flakymine.readers.jira.json_shapes import read_json
from flakymine.readers.jira.xml_export import read_stream, read_xml, recognise

__all__ = ["read_json", "read_stream", "read_xml", "recognise"]
