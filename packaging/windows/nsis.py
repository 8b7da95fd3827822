"""Windows: an installer for the one user."""

import os
import shutil
import subprocess
from pathlib import Path

from places import BUNDLE, DIST, HERE, VERSION

# A shell takes a .com before a .exe, so `gritkeeper` there is the one with a console.
COMMAND = BUNDLE / "gritkeeper.com"


def _makensis() -> str | None:
    return shutil.which("makensis") or shutil.which(
        "makensis", path=Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    )


def missing_tool(for_installer: bool) -> str:
    return "makensis is missing: install NSIS 3, with winget install NSIS.NSIS." * (for_installer and not _makensis())


def finish_bundle() -> None:
    (BUNDLE / "gritkeeper-console.exe").rename(COMMAND)


def installers() -> list[Path]:
    subprocess.run([_makensis() or "makensis", "-V2", HERE / "windows" / "installer.nsi"], check=True)
    return [DIST / f"Gritkeeper-{VERSION}-setup.exe"]
