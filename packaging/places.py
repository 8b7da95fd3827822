"""Where a build puts things, and its version."""

import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HERE = ROOT / "packaging"
BUILD, DIST = ROOT / "build", ROOT / "dist"
MADE = BUILD / "made"  # icons and licences
BUNDLE = BUILD / "gritkeeper"
VERSION: str = runpy.run_path(str(ROOT / "desktop" / "gritkeeper" / "__init__.py"))["__version__"]
