"""Run, test, measure or build Gritkeeper from a checkout, with nothing installed but Python.

python3 packaging/dev.py run [arguments for gritkeeper]
python3 packaging/dev.py test [arguments for pytest]
python3 packaging/dev.py bench [arguments for the benchmark]
python3 packaging/dev.py pictures [folder]
python3 packaging/dev.py build [--no-installer]
python3 packaging/dev.py wheel
"""

import ctypes
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "packaging"

# Debian package: a library, a program or a file that shows it is there. Asking dpkg would miss renamed packages.
QT_LIBRARIES = {
    "libegl1": "libEGL.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libglib-2.0.so.0",
    "libdbus-1-3": "libdbus-1.so.3",
    "libfontconfig1": "libfontconfig.so.1",
    "libxkbcommon0": "libxkbcommon.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-shape0": "libxcb-shape.so.0",
}
FOR_TESTS = {
    "xvfb": "Xvfb",
    "xdotool": "xdotool",
    "openbox": "openbox",
    "poppler-utils": "pdftotext",
    "fonts-droid-fallback": "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
}
FOR_BUILDS = {
    "binutils": "objdump",
    "dpkg-dev": "dpkg-shlibdeps",
    "libcups2": "libcups.so.2",
    "libgssapi-krb5-2": "libgssapi_krb5.so.2",
    "libwayland-cursor0": "libwayland-cursor.so.0",
}


def is_there(sign: str) -> bool:
    if ".so" not in sign:
        return Path(sign).exists() if sign.startswith("/") else bool(shutil.which(sign))
    try:
        ctypes.CDLL(sign)
    except OSError:
        return False
    return True


def install_system_packages(more: dict[str, str]) -> None:
    if not shutil.which("apt-get"):
        return
    missing = [package for package, sign in (QT_LIBRARIES | more).items() if not is_there(sign)]
    if not find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if not missing:
        return
    line = f"apt-get update && apt-get install -y --no-install-recommends {' '.join(missing)}"
    # -n: use sudo only where it asks for no password.
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    install = [*sudo, "sh", "-c", f"export DEBIAN_FRONTEND=noninteractive; {line}"]
    if not shutil.which(install[0]) or subprocess.run(install, stdout=sys.stderr).returncode:
        print(f"System packages are missing. Install them with:\n  sudo sh -c '{line}'", file=sys.stderr)


def program(environment: Path, name: str) -> Path:
    return environment / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")


def environment(name: str, requirements: str) -> Path:
    """The Python of a virtual environment that holds exactly the pinned packages."""
    home = ROOT / ".venvs" / name
    python = program(home, "python")
    stamp = home / "made-from.txt"
    wanted = "\n".join([sys.version, str(home), *(pins.read_text() for pins in sorted(PINS.glob("*.txt")))])
    if not (python.exists() and stamp.exists() and stamp.read_text() == wanted):
        print(f"Setting up {home} (once)...", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True, stdout=sys.stderr)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", PINS / requirements], check=True, stdout=sys.stderr)
        stamp.write_text(wanted)
    return python


def run(arguments: list[str]) -> int:
    install_system_packages({})
    return subprocess.run([environment("run", "requirements.txt"), "-m", "gritkeeper", *arguments]).returncode


def test(arguments: list[str]) -> int:
    return with_test_tools(
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
        # Many tests start the app in a new process. Where Python may not cache bytecode, each would compile it anew.
        ["-m", "compileall", "-q", "desktop", "tests"],
        ["-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments],
    )


def bench(arguments: list[str]) -> int:
    return with_test_tools(["-m", "tests.benchmarks", *arguments])


def pictures(arguments: list[str]) -> int:
    return with_test_tools(["-m", "tests.pictures", *arguments])


def build(arguments: list[str]) -> int:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    # Debian's own Python comes without the library that a frozen app runs on.
    library = {f"libpython{version}": f"libpython{version}.so.1.0"} if sys.base_prefix == "/usr" else {}
    install_system_packages(FOR_BUILDS | library)
    return subprocess.run([environment("build", "requirements-build.txt"), PINS / "build.py", *arguments]).returncode


def wheel(arguments: list[str]) -> int:
    """Installs the wheel in a clean environment, away from the checkout, and runs its self-test."""
    install_system_packages({})
    del os.environ["PYTHONPATH"]
    with TemporaryDirectory() as folder:
        home = Path(folder, "environment")
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        pip = [str(program(home, "python")), "-m", "pip", "-q"]
        subprocess.run([*pip, "wheel", "--no-deps", "-w", folder, ROOT], check=True)
        subprocess.run([*pip, "install", "-c", PINS / "requirements.txt", *Path(folder).glob("*.whl")], check=True)
        return subprocess.run([program(home, "gritkeeper"), "--self-test"], cwd=folder).returncode


def with_test_tools(*steps: list[str]) -> int:
    """Runs every step, so that one run shows all that is wrong."""
    install_system_packages(FOR_TESTS)
    python = environment("test", "requirements-test.txt")
    results = [subprocess.run([python, *step], cwd=ROOT).returncode for step in steps]
    return int(any(results))


def main() -> int:
    commands = {"run": run, "test": test, "bench": bench, "pictures": pictures, "build": build, "wheel": wheel}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        print(__doc__, file=sys.stderr)
        return 2
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python meets first)
        sys.exit("Gritkeeper needs Python 3.11 or later.")
    os.environ["PYTHONPATH"] = str(ROOT / "desktop")
    try:
        return commands[sys.argv[1]](sys.argv[2:])
    except subprocess.CalledProcessError:
        sys.exit("The virtual environment could not be set up: the cause is above.")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
