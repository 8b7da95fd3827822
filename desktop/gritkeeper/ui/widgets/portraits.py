"""Reads a picture file as a portrait to store, and makes thumbnails of stored portraits."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap

from gritkeeper.domain.values import Refusal
from gritkeeper.printing.portraits import portrait_to_show, scaled_portrait

_FIT, _SMOOTH = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
PICTURE_FILTER = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp)"
_MAX_BYTES = 300_000_000


def portrait_from(path: Path) -> bytes:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise Refusal(f"it is over {_MAX_BYTES // 10**6} MB")
        return scaled_portrait(path.read_bytes())
    except (OSError, Refusal) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(f"Could not read {path.name} as a picture: {cause}.") from None


def thumbnail(picture: bytes, side: int, pixel_ratio: float) -> QPixmap:
    image = QImage.fromData(portrait_to_show(picture))
    size = QSize(side, side) * pixel_ratio
    pixmap = QPixmap() if image.isNull() else QPixmap.fromImage(image.scaled(size, _FIT, _SMOOTH))
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap
