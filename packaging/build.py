"""Freezes the app, makes this system's installers in dist/, and runs the frozen app's self-test. dev.py calls it."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ingredients import draw_icons, gather_licences
from linux import deb
from macos import dmg
from places import BUILD, BUNDLE, DIST, HERE, MADE
from windows import nsis

SYSTEM = {"win32": nsis, "darwin": dmg}.get(sys.platform, deb)


def freeze() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    MADE.mkdir(parents=True)
    draw_icons()
    gather_licences()
    places = ["--distpath", str(BUILD), "--workpath", str(BUILD / "work")]
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", "--log-level", "WARN", *places, HERE / "gritkeeper.spec"], check=True
    )
    SYSTEM.finish_bundle()


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev.py build", description=__doc__)
    parser.add_argument("--no-installer", action="store_true", help=f"stop at the folder, {BUNDLE}")
    wants_installer = not parser.parse_args().no_installer
    if advice := SYSTEM.missing_tool(wants_installer):
        sys.exit(advice)
    made: list[Path] = []
    try:
        freeze()
        if wants_installer:
            DIST.mkdir(exist_ok=True)
            made = SYSTEM.installers()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed: the cause is above.")
    os.environ.pop("PYTHONPATH", None)
    if subprocess.run([SYSTEM.COMMAND, "--self-test"], cwd=BUILD).returncode:
        for path in made:
            path.unlink()
        sys.exit("The frozen app failed its self-test, so no installer is kept.")
    for path in made:
        print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)")
    return 0


if __name__ == "__main__":
    sys.exit(main())
