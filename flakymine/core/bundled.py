"""The data that ships with the package."""

from pathlib import Path


def bundled(name: str) -> Path:
    """A folder of data/: inside the package when installed from a wheel, else in the checkout."""
    package = Path(__file__).parents[1]
    installed = package / "data" / name
    return installed if installed.is_dir() else package.parent / "data" / name


def sample_archive() -> Path:
    """The folder of a small invented archive, to try flakymine on."""
    return bundled("sample")
