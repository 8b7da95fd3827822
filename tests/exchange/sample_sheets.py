"""One small table of creatures, saved in all the ways that people save spreadsheets."""

import io
import zipfile

import xlsxwriter

ROWS = [
    ["Name", "HITS", "Grit", "DR", "Attack", "Damage", "Tags", "Notes"],
    ["Rust Müller", 12, 3, 2, "Wrench", "1d6+1 kinetic", "crew, deck 2", "Owes €5 – twice"],
    ["Bilge Rat", 4, "", 0, "Bite", "2", "vermin", ""],
]


def csv_text(rows=ROWS, separator=",", end="\n", quote=lambda cell: "," in cell):
    def line(row):
        return separator.join(f'"{cell}"' if quote(cell) else cell for cell in map(str, row)) + end

    return "".join(map(line, rows))


def xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return file.getvalue()


def ods(rows):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
        )
    return file.getvalue()


def with_header(*header):
    return csv_text([list(header), *ROWS[1:]])


SAVED_SHEETS = {
    "semicolons.csv": csv_text(separator=";", quote=lambda cell: False),
    "tabs.tsv": csv_text(separator="\t", end="\r\n"),
    "all quoted, spaced.CSV": csv_text(separator=", ", quote=lambda cell: True),
    "declared separator.csv": "sep=;\n" + csv_text(separator=";"),
    "mac.csv": csv_text(end="\r"),
    "utf-16.txt": csv_text(separator="\t").encode("utf-16"),
    "windows.csv": csv_text().encode("cp1252"),
    "byte-order mark.csv": csv_text().encode("utf-8-sig"),
    "decomposed.csv": csv_text().replace("ü", "u\u0308"),
    "title.csv": csv_text([["Creatures, year 2"], [], ["Name of the GM", "me"], ROWS[0], [""] * 8, *ROWS[1:], [" "]]),
    "total.csv": csv_text([*ROWS, ["Total", 16]]),
    "header again.csv": csv_text([*ROWS[:2], ROWS[0], ROWS[2]]),
    "other words.csv": with_header("MONSTER ", "Hit Points", "grit", "dr", "Weapon", "Dmg", "tag", "Description"),
    "units.csv": with_header("Name", "HP (avg)", *ROWS[0][2:]),
    "reversed.csv": csv_text([row[::-1] for row in ROWS]),
    "decimal points.csv": csv_text([[f"{cell}.0" if isinstance(cell, int) else cell for cell in row] for row in ROWS]),
    "short.csv": csv_text([*ROWS[:2], ["Bilge Rat", 4, "None", "-", "Bite", "2", "vermin"]]),
    "book.xlsx": xlsx(Cover=[], Creatures=[["My creatures"], [], *ROWS]),
    "book.ods": ods(ROWS),
}
