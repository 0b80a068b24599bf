"""What made a study, and the description of the method that goes with it."""

from __future__ import annotations

import hashlib
import platform
import sqlite3
from collections.abc import Iterable
from pathlib import Path

import msgspec

import flakymine
from flakymine.core.config import Config
from flakymine.store.bundle.layout import Manifest

_PACKAGE = Path(flakymine.__file__).parent
_ROOMS_WITH_MODELS = ("testnames", "extract", "labelling", "linking")
_LIBRARIES = ("beautifulsoup4", "google-re2", "lxml", "msgspec", "numpy", "pandas", "scipy")
_PROJECTS = """
SELECT coalesce(project, 'no project'), sum(messages), substr(min(month), 1, 7),
    substr(max(last_at), 1, 10),
    (SELECT count(*) FROM incidents WHERE project IS activity.project AND status != 'not_flaky')
FROM activity GROUP BY project ORDER BY project"""


def made_with(config: Config, rules: Iterable[str]) -> str:
    """The versions and models in use now, as JSON for the store to remember."""
    from importlib.metadata import version

    files = (path for room in _ROOMS_WITH_MODELS for path in sorted((_PACKAGE / room).rglob("*")))
    models = {
        path.relative_to(_PACKAGE).as_posix(): path
        for path in files
        if path.suffix in (".json", ".gz", ".npz", ".zst")
    }
    if config.model:
        models[Path(config.model).name] = Path(config.model)
    record = {
        "flakymine": flakymine.__version__,
        "python": platform.python_version(),
        "libraries": {name: version(name) for name in _LIBRARIES},
        "models": {
            name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in models.items()
        },
        "rules": list(rules),
    }
    return msgspec.json.encode(record).decode()


def describe(db: sqlite3.Connection, manifest: Manifest, config: Config) -> str:
    """The bundle's README."""
    from jinja2 import Template

    template = Template(
        Path(__file__).with_name("method.md").read_text(encoding="utf-8"),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    projects = [
        ("".join(char for char in name if char.isalnum() or char in " _.@/-"), *rest)
        for name, *rest in db.execute(_PROJECTS)
    ]
    return str(template.render(manifest=manifest, config=config, projects=projects))
