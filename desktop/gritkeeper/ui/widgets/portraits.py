"""Pictures, as a campaign stores them and as the window shows them."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap

from gritkeeper.domain.values import Refusal
from gritkeeper.printing.portraits import portrait_to_show, scaled_portrait

_FIT, _SMOOTH = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
_MAX_BYTES = 300_000_000


def portrait_from(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise Refusal(f"it is over {_MAX_BYTES // 10**6} MB")
        return scaled_portrait(path.read_bytes())
    except (OSError, Refusal) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(f"Could not read {path.name} as a picture: {cause}.") from None


def portrait_image(stored: bytes | None) -> QImage:
    return QImage.fromData(portrait_to_show(stored or b""))


def thumbnail(picture: bytes, side: int, scale: float) -> QPixmap:
    image = portrait_image(picture)
    made = QPixmap() if image.isNull() else QPixmap.fromImage(image.scaled(QSize(side, side) * scale, _FIT, _SMOOTH))
    made.setDevicePixelRatio(scale)
    return made
