"""Reads files into statblocks that are ready to be filed. It needs no campaign, so another process can do it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from gritkeeper.campaign.bestiary.statblocks import filed, hash_of
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import MAX_STATBLOCKS
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.exchange.importer.convert import adopt, take_over
from gritkeeper.exchange.importer.damage_types import damage_types
from gritkeeper.exchange.importer.messages import Batch, Heading, ImportedRow, Request
from gritkeeper.exchange.parsing.columns import columns
from gritkeeper.exchange.parsing.read_result import (
    MAX_BYTES,
    TOO_DEEP,
    TOO_MANY,
    Ours,
    ReadResult,
    Unreadable,
    passed_over,
)
from gritkeeper.exchange.readers import documents, grids, markdown, rows, workbook_checks
from gritkeeper.rulesets import built_in_rulesets, rulesets_under
from gritkeeper.storage.paths import is_file, is_folder

_BATCH = 200
_ODD = "It holds a number that is thousands of digits long."
_WORKBOOKS = (workbook_checks.ZIPPED, b"\xd0\xcf\x11\xe0")


class _Source(NamedTuple):
    name: str
    finds: list[ReadResult]
    headings: Mapping[str, Heading] = {}


def intake(request: Request) -> Iterator[Batch]:
    rulesets, found = rulesets_under(request.rules), 0
    sources = [(source, True) for source in request.sources if not _is_folder(source)]
    sources += [(file, False) for source in request.sources if _is_folder(source) for file in _files_in(Path(source))]
    for done, (given, by_name) in enumerate(sources):
        source = _read(given, by_name, request)
        if (found := found + len(source.finds)) > MAX_STATBLOCKS:
            yield Batch(1, refusal=TOO_MANY)
            return
        for at in range(0, max(1, len(source.finds)), _BATCH):
            arrivals = [_arrival(source.name, find, request, rulesets) for find in source.finds[at : at + _BATCH]]
            share = min(1, (at + _BATCH) / max(1, len(source.finds)))
            yield Batch((done + share) / len(sources), arrivals, {} if at else source.headings)
    if not found:
        yield Batch(1, refusal="There are no statblocks in that.")


def _is_folder(source: Path | str) -> bool:
    return isinstance(source, Path) and is_folder(source)


def _files_in(folder: Path) -> Sequence[Path]:
    """Not those that an editor keeps for itself, such as .obsidian."""
    files = (file for file in folder.rglob("*") if file.suffix.lower() in (".md", ".json") and is_file(file))
    return sorted(file for file in files if not any(part.startswith(".") for part in file.relative_to(folder).parts))


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"It cannot be read: {error.strerror}.") from None


def _text(data: bytes) -> str:
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False)
    best = max(readings, key=lambda each: each.encoding == "utf_8", default=None)
    if best is None or str(best).count("\0") > len(data) // 5:
        raise Unreadable("It is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. Save it as UTF-8.")
    return str(best)


def _read(source: Path | str, by_name: bool, request: Request) -> _Source:
    """A file in a folder may be about anything, and is passed over in silence if it has no statblock."""
    name, suffix = (source.name, source.suffix.lower()) if isinstance(source, Path) else ("Pasted", "")
    ruleset, tables = built_in_rulesets()[request.ruleset], list[grids.Grid]()
    try:
        data = _bytes(source) if isinstance(source, Path) else source.encode(errors="replace")
        if len(data) > MAX_BYTES:
            raise Unreadable(f"It is over {MAX_BYTES // 10**6} MB, which is the most that one file may be.")
        if data.startswith(b"SQLite format"):
            raise Unreadable("It is a campaign or another database. Open the campaign, and copy from its bestiary.")
        if data.startswith(_WORKBOOKS):
            finds, tables = workbook_checks.inspected(data), list(grids.from_workbook(data, ruleset))
        elif suffix == ".json" or (text := _text(data)).lstrip().startswith(("{", "[{", "[\n", "[\r")):
            finds = list(documents.finds(_text(data))) if data.strip() else []
        elif suffix in (".md", ".markdown") or "```statblock" in text[:2000]:
            finds = markdown.finds(text, Path(name).stem)
        else:
            tables, finds = list(grids.from_text(text, ruleset)), []
    except Unreadable as error:
        return _Source(name, [passed_over("", "", str(error))])
    headings: dict[str, Heading] = {}
    for grid in tables:
        finds += rows.finds(grid._replace(sheet=grid.sheet * (len(tables) > 1)), ruleset, request.meanings)
        for at, (heading, column) in enumerate(
            zip(grid.headings, columns(grid.headings, ruleset, request.meanings), strict=True)
        ):
            sample = next((cells[at] for _, cells in grid.rows[:50] if at < len(cells) and cells[at]), "")
            headings.setdefault(heading, Heading(column.meaning, sample))
    return _Source(name, finds or [passed_over("", "", "It holds no statblocks.")] * by_name, headings)


def _arrival(source: str, find: ReadResult, request: Request, rulesets: RulesetRegistry) -> ImportedRow:
    where = ", ".join(filter(None, (source, find.where)))
    try:
        if isinstance(read := find.read(), Ours):
            adopted = take_over(read, rulesets, request.ruleset if request.convert else None)
        else:
            adopted = adopt(replace(read, side=Side.PARTY) if request.as_party else read, rulesets[request.ruleset])
    except (Unreadable, ValueError, RecursionError) as error:  # Python's own limits, on digits and on depth
        fault = str(error) if isinstance(error, Unreadable) else TOO_DEEP if isinstance(error, RecursionError) else _ODD
        return ImportedRow(where, " ".join(find.name.split())[:100], fault=fault)
    statblock, guesses, portrait = adopted.statblock, tuple(adopted.guesses), b""
    if adopted.portrait:
        try:
            portrait = request.scale_portrait(adopted.portrait)
            statblock = replace(statblock, profile=copy_with(statblock.profile, portrait=hash_of(portrait)))
        except Refusal as refusal:
            guesses += (f"No portrait, since it cannot be read: {refusal}",)
    return ImportedRow(
        where,
        statblock.profile.name,
        filed(0, statblock, rulesets),
        guesses,
        tuple(adopted.noted),
        damage_types(statblock),
        portrait,
    )
