"""Delimited text as people save it: any common separator, letter case, title lines and empty rows."""

import csv
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from engine.errors import PlayscribeError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
LINE = "line"
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-"]


@dataclass(frozen=True)
class Sheet:
    """Text cells under our own column names, with each row's line in the file under `LINE`."""

    rows: pl.DataFrame
    cut_off_at: int | None  # the last line, if it was incomplete

    def numbers(self, column: str, optional: bool = False) -> pl.Series:
        """A column as floats, with a decimal point or comma. If `optional`, missing values are null."""
        text = self.rows[column]
        values = text.cast(pl.Float64, strict=False)
        if values.null_count() > text.null_count():
            spelled = text.str.replace(",", ".", literal=True).str.replace("\N{MINUS SIGN}", "-")
            values = spelled.cast(pl.Float64, strict=False)
            self.refuse(values.is_null() & ~text.str.to_lowercase().is_in(MISSING), column, "is not a number")
        self.refuse(values.is_infinite(), column, "is not a number")
        values = values.fill_nan(None)
        self.refuse(values.is_null() & (not optional), column, "is missing")
        return values

    def names(self, column: str) -> pl.Series:
        """A column with each name in the spelling that came first."""
        cells = self.rows[column]
        first: dict[str, str] = {}
        respelled = {}
        for cell in cells.drop_nulls().unique(maintain_order=True):
            # A spreadsheet turns shirt numbers into 9.0 when a cell among them is empty.
            name = re.sub(r"^(\d+)[.,]0+$", r"\1", unicodedata.normalize("NFC", cell))
            if first.setdefault(name.casefold(), name) != cell:
                respelled[cell] = first[name.casefold()]
        return cells.replace(respelled) if respelled else cells

    def refuse(self, wrong: pl.Series, column: str, problem: str) -> None:
        """Raise for the first row that is `wrong`, if there is one."""
        if wrong.any():
            row = self.rows.filter(wrong).row(0, named=True)
            value = f" `{row[column]}`" if row[column] else ""
            raise PlayscribeError(f"line {row[LINE]}: {column}{value} {problem}")


def read_sheet(data: bytes, columns: Mapping[str, Sequence[str]], required: Sequence[str]) -> Sheet:
    """`columns` gives the headings, in order of preference, that may stand for each of our names."""
    text = data.decode("utf-8-sig")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    *top, _ = f"{text[: 2**16]}\n".split("\n", HEADER_WITHIN)
    header, separator, found, width = _find_header(top, columns, required)
    body = text[sum(len(line) + 1 for line in top[: header + 1]) :]
    whole, _, last_line = body.rpartition("\n")
    cut_off_at = None
    if last_line.strip() and (last_line.count(separator) < width - 1 or last_line.endswith(separator)):
        body, cut_off_at = whole, header + 3 + whole.count("\n")
    if not body.strip():
        raise PlayscribeError("the table has no rows")
    names = [str(index) for index in range(width + 1)]
    try:
        cells = pl.read_csv(
            f"{separator.join(names)}\n{body}".encode(),
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError as error:
        raise PlayscribeError("the table has a quotation mark that is never closed") from error
    rows = (
        cells.select(
            pl.col(str(index)).str.strip_chars().replace("", None).alias(name)
            for name, index in (found | {"surplus": width}).items()
        )
        .with_row_index(LINE, offset=header + 2)
        .filter(pl.any_horizontal(pl.col(list(found)).is_not_null()))
    )
    sheet = Sheet(rows, cut_off_at)
    sheet.refuse(rows["surplus"].is_not_null(), "surplus", "is a cell more than the header has")
    return sheet


def _find_header(
    lines: list[str], columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> tuple[int, str, dict[str, int], int]:
    """The header's line, its separator, where our columns are in it, and how many cells it has."""
    nearest: dict[str, int] = {}
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            cells = [_heading(cell) for cell in next(csv.reader([line], delimiter=separator), [])]
            present = {name: [h for h in headings if h in cells] for name, headings in columns.items()}
            found = {name: cells.index(headings[0]) for name, headings in present.items() if headings}
            if set(required) <= found.keys():
                for headings in present.values():
                    if headings and cells.count(headings[0]) > 1:
                        raise PlayscribeError(f"line {number + 1}: two columns are headed `{headings[0]}`")
                return number, separator, found, len(cells)
            nearest = max(nearest, found, key=len)
    if len(nearest) < 2:
        raise PlayscribeError(
            f"this is no log that can be read; a table needs the columns {', '.join(required)}"
        )
    missing = ", ".join(name for name in required if name not in nearest)
    raise PlayscribeError(f"the table lacks these columns: {missing}")


def _heading(cell: str) -> str:
    """`Time (s)` and `player-ID` as `time` and `player_id`. Other units stay, so that they match nothing."""
    bare = re.sub(r"[(\[](s|sec|seconds|m|metres|meters)[)\]]", "", cell.lower())
    return re.sub(r"[\W_]+", "_", bare).strip("_")
