"""Checks the value of `--encoding`."""

import codecs
from argparse import ArgumentTypeError


def text_encoding(name: str) -> str:
    """Return the name under which charset_normalizer knows the encoding, such as latin_1 for ISO-8859-1."""
    from charset_normalizer.constant import IANA_SUPPORTED
    from charset_normalizer.utils import iana_name

    try:
        python_name = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{name!r} is no known encoding. Try one such as cp1252, cp1251 or shift_jis") from None
    encoding = iana_name(python_name.removesuffix("-sig"), strict=False)
    if encoding not in IANA_SUPPORTED:
        raise ArgumentTypeError(f"files cannot be read as {name!r}. Choose another encoding, or save them as UTF-8")
    return encoding
