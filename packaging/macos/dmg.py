"""macOS: the .app that the spec makes, in a .dmg."""

import platform
import shutil
import subprocess
from pathlib import Path

from places import BUILD, DIST, VERSION

APP = BUILD / "Gritkeeper.app"
COMMAND = APP / "Contents" / "MacOS" / "gritkeeper"


def missing_tool(for_installer: bool) -> str:
    has_tools = subprocess.run(["xcode-select", "--print-path"], capture_output=True).returncode == 0
    return "" if has_tools else "Apple's command line tools are missing: install them with xcode-select --install."


def finish_bundle() -> None:
    """PyInstaller has signed it ad hoc, and any change would break that."""


def installers() -> list[Path]:
    folder, image = BUILD / "dmg", DIST / f"Gritkeeper-{VERSION}-{platform.machine()}.dmg"
    shutil.copytree(APP, folder / APP.name, symlinks=True)
    (folder / "Applications").symlink_to("/Applications")
    subprocess.run(
        ["hdiutil", "create", "-ov", "-format", "UDZO", "-volname", "Gritkeeper", "-srcfolder", folder, image],
        check=True,
    )
    return [image]
