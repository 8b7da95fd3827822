"""Pictures, as a campaign stores them and as the window shows them."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QImageWriter, QPixmap

from gritkeeper.domain.values import Refusal

_STORED = QSize(512, 512)
_FIT, _SMOOTH = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation


def portrait_from(path: Path) -> bytes:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    if (image := reader.read()).isNull():
        raise Refusal(f"Could not read {path.name} as a picture: {reader.errorString()}.")
    image = image.scaled(_STORED.boundedTo(image.size()), _FIT, _SMOOTH)
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png" if image.hasAlphaChannel() else b"jpg")
    writer.setQuality(-1 if image.hasAlphaChannel() else 88)
    writer.write(image)
    return bytes(buffer.data().data())


def thumbnail(picture: bytes, side: int, scale: float) -> QPixmap:
    image = QImage.fromData(picture)
    made = QPixmap() if image.isNull() else QPixmap.fromImage(image.scaled(QSize(side, side) * scale, _FIT, _SMOOTH))
    made.setDevicePixelRatio(scale)
    return made
