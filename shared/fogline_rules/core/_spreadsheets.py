"""From a CSV or xlsx file to rows of text."""

import csv
import io
import warnings
import zipfile
from dataclasses import dataclass
from itertools import islice

from fogline_rules.core._files import check_size
from fogline_rules.plain import Refusal, decode_text

FORMULA_STARTS = ("=", "+", "-", "@")

_MOST_ROWS = 20_000
_MOST_COLUMNS = 200
_MOST_PAGES = 40
_MOST_CELLS = 2_000_000
_MOST_UNPACKED = 24 * 1024 * 1024
_MOST_SWELLING = 100


@dataclass(frozen=True)
class Page:
    """A sheet of a workbook, which has a `title`, or a text file as cut at one `separator`."""

    rows: list[list[str]]
    title: str = ""
    separator: str = ""
    ends_in_quotes: bool = False


def read_pages(data: bytes, file_name: str) -> list[Page]:
    """Each visible sheet of a workbook, or a text file cut at each separator that it might use."""
    check_size(data, file_name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{file_name} is an old or a locked workbook. Save it as xlsx or CSV, with no password.")
    pages = _workbook(data, file_name) if data.startswith(b"PK\3\4") else _text(data, file_name)
    if any(len(page.rows) > _MOST_ROWS for page in pages):
        raise Refusal(f"{file_name} has more than {_MOST_ROWS:,} rows, which is the limit. Delete those not in use.")
    return pages


def _text(data: bytes, file_name: str) -> list[Page]:
    text = decode_text(data, file_name)
    pages = []
    for separator in ",;\t":
        # A quote that is never closed swallows every row after it, and so the empty one that is added here.
        reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
        try:
            rows = [list(map(_cell, row)) for row in islice(reader, _MOST_ROWS + 1)]
        except csv.Error as error:
            raise Refusal(f"{file_name}, row {reader.line_num}: {error}. Look for a missing quote.") from None
        pages.append(Page(rows, separator=separator, ends_in_quotes=bool(rows[-1])))
    return pages


def _workbook(data: bytes, file_name: str) -> list[Page]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(_MOST_UNPACKED, _MOST_SWELLING * len(data)):
            raise Refusal(
                f"{file_name} unpacks from {len(data):,} bytes to {unpacked:,}, far more than any roster."
                " Save its units as CSV."
            )
        values, typed = _sheets(data, file_name, worked_out=True), _sheets(data, file_name, worked_out=False)
    except Refusal:
        raise
    except Exception:  # A damaged workbook can fail in any layer: zip, XML, or openpyxl's own.
        raise Refusal(f"{file_name} is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.") from None
    # A formula that was never worked out must not pass for an empty cell.
    return [
        Page(
            [
                [_cell(formula if value is None else value) for value, formula in zip(*pair, strict=True)]
                for pair in zip(rows, typed[title], strict=True)
            ],
            title,
        )
        for title, rows in values.items()
    ]


def _sheets(data: bytes, file_name: str, worked_out: bool) -> dict[str, list[list[object]]]:
    import openpyxl  # Slow to import, and seldom needed.

    sheets: dict[str, list[list[object]]] = {}
    cells = 0
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=worked_out, keep_links=False)
        for sheet in [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:_MOST_PAGES]:
            # Some programs write a wrong size, which would cut the rows short.
            sheet.reset_dimensions()
            # A formula that gave empty text has no value either, and only its type tells it apart.
            rows = sheets[sheet.title] = []
            for row in islice(sheet.iter_rows(), _MOST_ROWS + 1):
                # One cell far to the right makes a whole row of empty ones.
                if (cells := cells + len(row)) > _MOST_CELLS:
                    raise Refusal(f"{file_name} spans more than the limit of {_MOST_CELLS:,} cells. Save it as CSV.")
                kept = row[:_MOST_COLUMNS]
                rows.append(["" if cell.value is None and cell.data_type == "str" else cell.value for cell in kept])
    return sheets


def _cell(value: object) -> str:
    if isinstance(value, float):
        # With an exponent, a fraction such as 1.234 cannot be taken for thousands.
        return str(int(value)) if value.is_integer() else f"{value}e0" if f"{value}"[-4:-3] == "." else str(value)
    text = "" if value is None else str(value).strip()
    # The apostrophe is how spreadsheets, and our exports, keep text from being run as a formula.
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(FORMULA_STARTS) else text
