"""Turn files, folders and clones into `Message`s, and what cannot be read into `Problem`s."""

from flakymine.readers.inputs import Input, find_inputs
from flakymine.readers.parts import Part, part_digest, read_part, split
from flakymine.readers.registry import Item

__all__ = ["Input", "Item", "Part", "find_inputs", "part_digest", "read_part", "split"]
