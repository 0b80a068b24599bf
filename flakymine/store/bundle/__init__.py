"""A study as one zip file of JSON Lines and text, to publish beside a paper."""

from flakymine.store.bundle.provenance import made_with
from flakymine.store.bundle.reading import (
    bundle_path,
    carry_inputs,
    check_model,
    is_bundle,
    open_bundle,
)
from flakymine.store.bundle.writing import config_as_mapping, write_bundle

__all__ = [
    "bundle_path",
    "carry_inputs",
    "check_model",
    "config_as_mapping",
    "is_bundle",
    "made_with",
    "open_bundle",
    "write_bundle",
]
