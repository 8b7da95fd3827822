"""What goes into the frozen app, of all that PyInstaller would take."""

import re
import sys
from pathlib import Path

from places import ROOT

# Nothing here makes a network connection, so OpenSSL goes too; hashlib has its own SHA-256.
EXCLUDED_MODULES = [
    *("ssl", "_ssl", "_hashlib", "_uuid", "lzma", "_lzma", "readline", "curses", "tkinter", "unittest"),
    *(
        "PIL",
        "setuptools",
        "pkg_resources",
        "distutils",
        "packaging",
        "pydantic.mypy",
        "rapidfuzz.__pyinstaller",
    ),
    *(f"sqlalchemy.dialects.{name}" for name in ("mssql", "mysql", "oracle", "postgresql")),
    *("sqlalchemy.testing", "PySide6.QtTest", "PySide6.QtUiTools"),
    *(f"pyqtgraph.{name}" for name in ("examples", "opengl", "jupyter", "flowchart", "canvas")),
    *(f"numpy.{name}" for name in ("f2py", "testing")),
]

_QT_LIBRARIES = "Core|Gui|Widgets|PrintSupport|Svg|OpenGL|OpenGLWidgets|Network|DBus|XcbQpa|WaylandClient"
_QT_PLUGINS = (
    "xcb|wayland|wayland-generic|windows|cocoa|offscreen|xdg-shell|adwaita|bradient|gtk3|xdgdesktopportal"
    "|svgicon|svg|jpeg|gif|webp|cupsprintersupport|(compose|ibus)platforminputcontextplugin"
)
# Linux's other libraries are the system's to supply, as they must match its drivers and fonts.
_CARRIED_ON_LINUX = r"lib(python3|sqlite3|ffi|expat|bz2|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util))\b"
_NEVER = r"/translations/|opengl32sw|d3dcompiler|lib(ssl|crypto)|^PySide6/QtDBus\.|\.dist-info/"


def hidden_imports() -> list[str]:
    """Return our own modules, since rulesets and screens are imported by name."""
    source = ROOT / "desktop"
    files = (file for file in source.rglob("*.py") if not file.stem.startswith("__"))
    return [".".join(file.relative_to(source).with_suffix("").parts) for file in files]


def is_wanted(destination: str, source: str, kind: str) -> bool:
    path = Path(destination)
    if re.search(_NEVER, path.as_posix()):
        return False
    if "plugins" in path.parts:
        return bool(re.fullmatch(f"(lib)?q?({_QT_PLUGINS})", path.stem))
    if library := re.search(r"Qt6(\w+)\.(so|dll)|Qt(\w+)\.framework", destination):
        return bool(re.fullmatch(_QT_LIBRARIES, library[1] or library[3]))
    is_the_systems = sys.platform == "linux" and kind == "BINARY" and len(path.parts) == 1
    return not is_the_systems or bool(re.match(_CARRIED_ON_LINUX, path.name))
