"""Finds the files that ship with the app."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """Return a path under `resources`. A wheel or frozen build has that in the package, and a checkout at its root."""
    package = Path(__file__).parent
    packaged = package / "resources"
    return (packaged if packaged.is_dir() else package.parents[1] / "resources").joinpath(*parts)


def font_files() -> list[str]:
    return sorted(map(str, resource("fonts").glob("*.otf")))
