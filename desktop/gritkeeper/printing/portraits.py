"""Scales portraits down to the size that a campaign stores.

Qt is loaded on first use, so that importing statblocks that have no portraits does not load it.
"""

from functools import lru_cache

from gritkeeper.domain.values import Refusal

LONGEST_SIDE = 512


def scaled_portrait(picture: bytes) -> bytes:
    """Return the picture as an upright PNG or JPEG that fits LONGEST_SIDE. A Refusal says why it cannot be read."""
    from PySide6.QtCore import QBuffer, QSize, Qt
    from PySide6.QtGui import QImageIOHandler, QImageReader, QImageWriter

    source = QBuffer()
    source.setData(picture)
    reader = QImageReader(source)
    reader.setAutoTransform(True)
    size, max_size, keep_shape = reader.size(), QSize(LONGEST_SIDE, LONGEST_SIDE), Qt.AspectRatioMode.KeepAspectRatio
    is_upright = reader.transformation() == QImageIOHandler.Transformation.TransformationNone
    is_small = size.isValid() and size.boundedTo(max_size) == size
    is_jpeg = reader.format() == b"jpeg"
    needs_no_change = is_small and is_upright and (is_jpeg or reader.format() == b"png")
    max_pixels = QImageReader.allocationLimit() * 2**20 // 4  # the limit is in megabytes, and a pixel takes 4 bytes
    if is_jpeg and size.isValid() and not is_small:  # only a JPEG can be decoded straight to a smaller size
        reader.setScaledSize(size.scaled(max_size, keep_shape).expandedTo(QSize(1, 1)))
    elif 0 < max_pixels < size.width() * size.height():
        raise Refusal(
            f"it is too large, at {size.width():,} × {size.height():,} pixels. "
            f"Make it smaller than {max_pixels // 10**6} megapixels, or save it as a JPEG"
        )
    if (image := reader.read()).isNull():
        raise Refusal(reader.errorString())
    if needs_no_change:
        return picture
    new_size = image.size().scaled(max_size.boundedTo(image.size()), keep_shape).expandedTo(QSize(1, 1))
    image = image.scaled(new_size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)
    output = QBuffer()
    writer = QImageWriter(output, b"png" if image.hasAlphaChannel() else b"jpg")
    writer.setQuality(-1 if image.hasAlphaChannel() else 88)
    writer.write(image)
    return bytes(output.data().data())


@lru_cache(maxsize=32)
def portrait_to_show(stored: bytes) -> bytes:
    """Return a stored portrait scaled down, or nothing if it is unreadable. Old imports stored them at full size."""
    try:
        return scaled_portrait(stored)
    except Refusal:
        return b""
