"""Linux: a .deb, and a portable .tar.gz."""

import platform
import shutil
import subprocess
import sysconfig
import tarfile
from pathlib import Path

from ingredients import ICON, ICON_SIZES
from places import BUILD, BUNDLE, DIST, HERE, MADE, VERSION

COMMAND = BUNDLE / "gritkeeper"
_TOOLS = {"objdump": "binutils", "strip": "binutils", "dpkg-deb": "dpkg", "dpkg-shlibdeps": "dpkg-dev"}
_OPTIONAL = "libqgtk3.so"  # Qt loads it only on a desktop that has GTK


def missing_tool(for_installer: bool) -> str:
    if not list(Path(sysconfig.get_config_var("LIBDIR")).rglob(f"libpython{sysconfig.get_python_version()}*.so*")):
        return f"This Python has no shared library: install the package libpython{sysconfig.get_python_version()}."
    needed = {tool: package for tool, package in _TOOLS.items() if for_installer or package == "binutils"}
    return next(
        (
            f"{tool} is missing: install the package {package}."
            for tool, package in needed.items()
            if not shutil.which(tool)
        ),
        "",
    )


def _libraries(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*.so*") if not path.is_symlink()]


def finish_bundle() -> None:
    # Only Python's own. The wheels' are stripped already, and strip can spoil a library that patchelf has changed.
    own = [path for path in _libraries(BUNDLE) if path.name.startswith("libpython") or "lib-dynload" in path.parts]
    subprocess.run(["strip", "--strip-unneeded", *own], check=True)


def _put(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)


def _depends(app: Path) -> str:
    """Read from the libraries themselves."""
    (work := BUILD / "shlibs" / "debian").mkdir(parents=True)
    (work / "control").touch()
    libraries = [path for path in _libraries(app) if path.name != _OPTIONAL]
    own = [f"-l{folder}" for folder in sorted({path.parent for path in libraries})]
    command: list[str | Path] = [
        "dpkg-shlibdeps",
        "-O",
        "--ignore-missing-info",
        "--warnings=0",
        *own,
        app / "gritkeeper",
        *libraries,
    ]
    found = subprocess.run(command, cwd=work.parent, check=True, stdout=subprocess.PIPE, text=True).stdout
    return found.strip().removeprefix("shlibs:Depends=")


def _deb() -> Path:
    root, share = BUILD / "deb", BUILD / "deb" / "usr" / "share"
    app = shutil.copytree(BUNDLE, root / "opt" / "gritkeeper", symlinks=True)
    _put(HERE / "linux" / "gritkeeper.desktop", share / "applications" / "gritkeeper.desktop")
    _put(HERE / "linux" / "gritkeeper.xml", share / "mime" / "packages" / "gritkeeper.xml")
    _put(ICON, share / "icons" / "hicolor" / "scalable" / "apps" / "gritkeeper.svg")
    _put(ICON.parent.parent / "licences" / "README.md", share / "doc" / "gritkeeper" / "copyright")
    for size in ICON_SIZES:
        _put(MADE / f"{size}.png", share / "icons" / "hicolor" / f"{size}x{size}" / "apps" / "gritkeeper.png")
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "gritkeeper").symlink_to("/opt/gritkeeper/gritkeeper")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    size = sum(path.lstat().st_size for path in root.rglob("*")) // 1024
    control = (HERE / "linux" / "control").read_text(encoding="utf-8")
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN" / "control").write_text(
        control.format(version=VERSION, architecture=architecture, size=size, depends=_depends(app)), encoding="utf-8"
    )
    subprocess.run(["chmod", "-R", "u=rwX,go=rX", root], check=True)  # whatever the builder's umask
    package = DIST / f"gritkeeper_{VERSION}_{architecture}.deb"
    subprocess.run(
        ["dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, package], check=True, stdout=subprocess.DEVNULL
    )
    return package


def _portable() -> Path:
    def ownerless(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    archive = DIST / f"gritkeeper-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(BUILD / "deb" / "opt" / "gritkeeper", "gritkeeper", filter=ownerless)
    return archive


def installers() -> list[Path]:
    return [_deb(), _portable()]
