"""Finds the files that ship with the app."""

from pathlib import Path


def resource(*parts: str) -> Path:
    """A wheel or a frozen build has `resources` inside the package; a checkout has it at the top."""
    package = Path(__file__).parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parents[1] / "resources").joinpath(*parts)


def fonts() -> list[str]:
    return sorted(map(str, resource("fonts").glob("*.otf")))
