"""The icons and the licence texts that a build needs, made from their sources."""

import re
import sys
import sysconfig
from importlib.metadata import files
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from places import HERE, MADE, ROOT

ICON = ROOT / "resources" / "icons" / "gritkeeper.svg"
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)


def draw_icons() -> None:
    for size in ICON_SIZES:
        reader = QImageReader(str(ICON))
        reader.setScaledSize(QSize(size, size))
        reader.read().save(str(MADE / f"{size}.png"))
    with Image.open(MADE / "512.png") as largest:
        largest.save(MADE / "gritkeeper.ico")
        largest.save(MADE / "gritkeeper.icns")
    with Image.open(MADE / "128.png") as icon:
        side = Image.new("RGB", (164, 314), "#14161c")  # beside the Windows installer's first page
        side.paste(icon, (18, 40), icon)
        side.save(MADE / "side.bmp")


def gather_licences() -> None:
    (folder := MADE / "licences").mkdir()
    pinned = re.findall(r"^[\w-]+", (HERE / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)
    texts = {
        name: [
            Path(str(file.locate()))
            for file in files(name) or ()
            if ".dist-info" in str(file) and re.match("LICEN|COPYING", file.name)
        ]
        for name in (*pinned, "pyinstaller")
    }
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    texts["Python"] = [file for home in homes for file in home.glob("LICENSE*.txt")][:1]
    for name, found in texts.items():
        if found:
            (folder / f"{name}.txt").write_bytes(b"\n".join(file.read_bytes() for file in found))
