"""Formulas that a program wrote into a workbook, and that no spreadsheet has computed yet."""

import io
import re
import zipfile

from riskward.config.vocabulary import UNSAVED_FORMULA

# No library that reads values tells such a cell from a blank, so the sheet's XML is searched.
FORMULA_CELL = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c(?P<attributes>(?: [^<>]*)?)(?<!/)>\s*"
    rb"<(?P=prefix)f\b[^<>]*(?:/>|>[^<]*</(?P=prefix)f>)\s*"
    rb"(?:<(?P=prefix)v\s*/>|<(?P=prefix)v>(?P<value>[^<]*)</(?P=prefix)v>)?\s*</(?P=prefix)c>"
)
ANY_FORMULA = re.compile(rb"f(?<=[<:]f)[ >/]")
SHEET_PART = re.compile(r"worksheets/[^/]+\.xml$")
CELL_TYPE = re.compile(rb' t="\w+"')


def mark_unsaved_formulas(archive: zipfile.ZipFile) -> bytes | None:
    """Return the workbook with `UNSAVED_FORMULA` in each such cell, or None if it has none."""
    names = archive.namelist()
    asks_to_compute = any(
        re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(name))
        for name in names
        if name.endswith("workbook.xml")
    )
    marked = {}
    for name in names:
        if SHEET_PART.search(name):
            sheet = archive.read(name)
            if ANY_FORMULA.search(sheet) and (new := _marked(sheet, asks_to_compute)) != sheet:
                marked[name] = new
    if not marked:
        return None
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(names):
            copy.writestr(name, marked.get(name) or archive.read(name))
    return content.getvalue()


def _marked(sheet: bytes, asks_to_compute: bool) -> bytes:
    # Some programs write 0 for every formula, and leave it to the spreadsheet to correct them.
    are_placeholders = asks_to_compute and all(
        cell["value"] in (None, b"", b"0") for cell in FORMULA_CELL.finditer(sheet)
    )

    def mark(cell: re.Match[bytes]) -> bytes:
        is_computed = cell["value"] or b' t="str"' in cell["attributes"]
        if is_computed and not are_placeholders:
            return cell[0]
        prefix, attributes = cell["prefix"], CELL_TYPE.sub(b"", cell["attributes"])
        value = b"<%bv>%b</%bv>" % (prefix, UNSAVED_FORMULA.encode(), prefix)
        return b'<%bc%b t="str">%b</%bc>' % (prefix, attributes, value, prefix)

    return FORMULA_CELL.sub(mark, sheet)
