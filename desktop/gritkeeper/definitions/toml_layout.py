"""Lays a definition out as the shipped files are: a line for each stat, and a block for each layer and each rule."""

from collections.abc import Iterator
from typing import Any

import tomli_w

_MAX_LINE_LENGTH = 120
_LISTS_OF_BLOCKS = ("layers", "rules", "conditions")
_TABLES_OF_BLOCKS = ("checks", "rests")


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_inline(inner)}" for key, inner in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


def _pairs(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        line = f"{_key(key)} = {_inline(value)}"
        if isinstance(value, list) and len(line) > _MAX_LINE_LENGTH:
            yield from (f"{_key(key)} = [", *(f"    {_inline(item)}," for item in value), "]")
        else:
            yield line


def toml_text(definition: dict[str, Any]) -> str:
    blocks: list[tuple[str, dict[str, Any]]] = []
    plain = {}
    for key, value in definition.items():
        if key in _LISTS_OF_BLOCKS and value:
            blocks += [(f"[[{key}]]", item) for item in value]
        elif key in _TABLES_OF_BLOCKS and value:
            blocks += [(f"[{key}.{_key(id_)}]", item) for id_, item in value.items()]
        elif isinstance(value, dict):
            blocks.append((f"[{key}]", value))
        else:
            plain[key] = value
    lines = list(_pairs(plain))
    for header, table in blocks:
        lines += ["", header, *_pairs(table)]
    return "\n".join(lines) + "\n"
