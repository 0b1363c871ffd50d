"""Tables as people save them: any common separator, letter case, title lines and empty rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import polars as pl
import polars.selectors as cs

from engine import limits
from engine.arrays import Bools, Floats
from engine.errors import PlayscribeError
from engine.files import LogFile

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # lines
LINE = "line"
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "<na>", "nat"]
ALSO_NAMES = ("Na", "Nan", "Nat")  # missing only in another letter case
NUMBERED = ("player", "to")  # columns in which 07 is 7
CLOCK_TIME = r"^(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$"
SPACE_BEFORE_QUOTE = re.compile(rb'([,;\t|]) +"(?![",;\t|\n])')
YES, NO = ["true", "t", "1", "1.0", "1,0", "yes", "y", "x"], ["false", "f", "0", "0.0", "0,0", "no", "n"]


def heading(cell: str) -> str:
    """`Time (s)`, `player-ID` and `playerId` as `time_s` and `player_id`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", "_", cell)
    return re.sub(r"[\W_]+", "_", spaced.lower()).strip("_")


def shirt_number(player: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", player)


@dataclass(frozen=True)
class Columns:
    """Some of a sheet's columns under our own names, with each row's place in the file under `LINE`."""

    rows: pl.DataFrame
    unit: str  # "line" or "row"

    def __contains__(self, column: str) -> bool:
        return column in self.rows.columns

    def where(self, wanted: pl.Series) -> "Columns":
        return Columns(self.rows.filter(wanted), self.unit)

    def without(self, *columns: str) -> "Columns":
        return Columns(self.rows.drop(columns, strict=False), self.unit)

    def text(self, column: str) -> pl.Series:
        """All null if the sheet has no such column."""
        if column not in self:
            return pl.repeat(None, len(self.rows), dtype=pl.String, eager=True)
        cells = self.rows[column]
        return (cells.fill_nan(None) if cells.dtype.is_float() else cells).cast(pl.String)

    def numbers(self, column: str, optional: bool = False) -> pl.Series:
        """A column as floats, with a decimal point or comma. If `optional`, missing values are null."""
        cells = self.rows[column]
        values = (cells if cells.dtype.is_numeric() else self.text(column)).cast(pl.Float64, strict=False)
        if values.null_count() > cells.null_count():
            spelled = self.text(column).str.replace(",", ".", literal=True).str.replace("\N{MINUS SIGN}", "-")
            values = spelled.cast(pl.Float64, strict=False)
            self.refuse(
                values.is_null() & ~spelled.str.to_lowercase().is_in(MISSING), column, "is not a number"
            )
        if cells.dtype == pl.String:
            self._refuse_thousands(column, values)
        self.refuse(values.is_infinite(), column, "is not a number")
        values = values.fill_nan(None)
        self.refuse(values.is_null() & (not optional), column, "is missing")
        return values

    def is_clock(self, column: str) -> bool:
        cells = self.rows[column]
        return cells.dtype == pl.String and cells.head(1).str.contains(":").any()

    def seconds(self, column: str) -> Floats:
        """As numbers, or as a clock shows them."""
        if not self.is_clock(column):
            return self.numbers(column).to_numpy()
        parts = (
            self.rows[column]
            .str.replace(r"(\d),(\d)", "$1.$2")
            .str.extract_groups(CLOCK_TIME)
            .struct.unnest()
        )
        self.refuse(parts["4"].is_null(), column, "is not a time like 45:07.2")
        return np.asarray(parts.cast(pl.Float64).fill_null(0).to_numpy() @ (86400, 3600, 60, 1))

    def _refuse_thousands(self, column: str, values: pl.Series) -> None:
        """Among 960 and 980, 1.020 is no fraction."""
        whole = values == values.round()
        if values.filter(whole & values.abs().is_between(100, 999)).n_unique() < 3:
            return
        grouped = self.rows[column].str.contains(r"^-?[1-9]\d{0,2}[.,]\d{3}$")
        if (grouped | whole).all():
            problem = "may have a thousands separator; save the numbers without one"
            self.refuse(grouped & ~whole, column, problem)

    def flags(self, column: str, *also_yes: str) -> pl.Series:
        """A yes-or-no column; false where it is empty or absent."""
        words = self.text(column).str.to_lowercase()
        self.refuse(~words.is_in([*YES, *also_yes, *NO, *MISSING]), column, "is neither true nor false")
        return words.is_in([*YES, *also_yes]).fill_null(False)

    def names(self, column: str) -> pl.Series:
        """A column with each name in the spelling that came first; null where there is none."""
        cells = self.text(column)
        first: dict[str, str | None] = dict.fromkeys(MISSING)
        respelled = {}
        for cell in cells.drop_nulls().unique(maintain_order=True):
            # A spreadsheet turns shirt numbers into 9.0 when a cell among them is empty.
            name = re.sub(r"^(-?\d+)[.,]0+$", r"\1", unicodedata.normalize("NFC", " ".join(cell.split())))
            name = shirt_number(name) if column in NUMBERED else name
            key = name if name in ALSO_NAMES else name.casefold()
            if first.setdefault(key, name) != cell:
                respelled[cell] = first[key]
        return cells.replace(respelled) if respelled else cells

    def refuse(self, wrong: pl.Series | Bools, column: str, problem: str) -> None:
        """Raise for the first row that is `wrong`, if there is one."""
        if wrong.any():
            row = self.rows.filter(wrong).row(0, named=True)
            value = "" if row.get(column) is None else f" `{row[column]}`"
            raise PlayscribeError(f"{self.unit} {row[LINE]}: {column}{value} {problem}")


@dataclass(frozen=True)
class Sheet:
    titles: list[str]  # the header's cells, as they are written
    cells: pl.LazyFrame  # a column for each title, named by its index, and one more for any surplus
    header_line: int | None = None  # None unless it was text
    above: Sequence[list[str]] = ()  # the rows before the header
    cut_off_at: int | None = None  # the last line, if it was incomplete
    separator: str = ","
    text: bytes = b""  # from the header on

    @staticmethod
    def of_frame(frame: pl.DataFrame) -> "Sheet":
        flat = frame.select(name for name, kind in frame.schema.items() if not kind.is_nested())
        return Sheet(flat.columns, flat.lazy().rename({name: str(i) for i, name in enumerate(flat.columns)}))

    @property
    def headings(self) -> list[str]:
        return [heading(title) for title in self.titles]

    def find(self, known: Mapping[str, Sequence[str]], required: Collection[str] = ()) -> dict[str, int]:
        """Where our columns are. `known` gives the headings, in order of preference, that stand for each."""
        headings, found = self.headings, {}
        for name, choices in known.items():
            if chosen := next((choice for choice in choices if choice in headings), None):
                if headings.count(chosen) > 1:
                    raise PlayscribeError(f"two columns are headed `{chosen}`")
                found[name] = headings.index(chosen)
        if missing := [name for name in required if name not in found]:
            raise PlayscribeError(f"the table lacks these columns: {', '.join(missing)}")
        return found

    def _misquoted(self) -> str:
        cell = rb'(?:"(?:[^"]|"")*+"|[^"%b]*+)' % self.separator.encode()
        whole = re.compile(rb"%b(?:[%b]%b)*+" % (cell, self.separator.encode(), cell))
        rows = enumerate(BytesIO(self.text), self.header_line or 1)
        place = next(
            (f"line {n}" for n, row in rows if b'"' in row and not whole.fullmatch(row.rstrip())), "it"
        )
        return f"{place} has a quotation mark that is never closed, or one within a cell that is not doubled"

    def pick(
        self, places: Mapping[str, int], may_be_empty: bool = False, repeating: Collection[str] = ()
    ) -> Columns:
        """The columns at these places, without the rows in which all of them are empty.

        Those that are `repeating` a few texts over and over take a quarter of the memory.
        """
        is_text = self.header_line is not None
        wanted = {**places, **({"surplus": len(self.titles)} if is_text else {})}
        try:
            rows = (
                self.cells.select(pl.col(str(index)).alias(name) for name, index in wanted.items())
                .with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
                .with_row_index(LINE, offset=(self.header_line or 0) + 1)
                .filter(pl.any_horizontal(pl.col(list(places)).is_not_null()))
                .with_columns(
                    (cs.string() & cs.by_name("surplus", *repeating, require_all=False)).cast(pl.Categorical)
                )
                .collect(engine="streaming")
            )
        except pl.exceptions.PolarsError as error:
            raise PlayscribeError(self._misquoted()) from error
        if rows.is_empty() and not may_be_empty:
            raise PlayscribeError("the table has no rows")
        columns = Columns(rows, "line" if is_text else "row")
        if is_text:
            columns.refuse(rows["surplus"].is_not_null(), "surplus", "is a cell more than the header has")
        return columns.without("surplus")


def written_columns(file: LogFile) -> tuple[str, ...]:
    """The header of a table as playscribe writes them, to tell one of those from a user's own file."""
    try:
        if file.head.startswith(b"PAR1"):
            return tuple(pl.read_parquet_schema(BytesIO(file.read())))
        return tuple(file.head.partition(b"\n")[0].decode().strip().split(","))
    except (pl.exceptions.PolarsError, UnicodeDecodeError):
        return ()


def read_columns(
    data: bytes, known: Mapping[str, Sequence[str]], required: Collection[str], may_be_empty: bool = False
) -> Columns:
    sheet = open_sheet(
        data, {choice for choices in known.values() for choice in choices}.__contains__, is_typed=True
    )
    return sheet.pick(sheet.find(known, required), may_be_empty)


def _check_size(rows: int, columns: int) -> None:
    limits.ROWS.check(rows)
    limits.CELLS.check(rows * columns)


def open_sheet(data: bytes, is_known: Callable[[str], object], is_typed: bool = False) -> Sheet:
    """Parquet, or delimited text whose header is the line with the most known headings.

    A short last row is taken to be cut off, unless the table `is_typed` by a person.
    """
    if data.startswith(b"PAR1"):
        try:
            stored = pl.scan_parquet(BytesIO(data))
            _check_size(stored.select(pl.len()).collect().item(), len(stored.collect_schema()))
            return Sheet.of_frame(stored.collect())
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise PlayscribeError("the Parquet file is broken or incomplete") from error
    if not data.isascii():
        data.decode()  # to name the line that is not UTF-8
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b'"' in data:
        data = SPACE_BEFORE_QUOTE.sub(rb'\1"', data)
    *top, _ = (data[: 2**16] + b"\n").split(b"\n", HEADER_WITHIN)
    tables = {
        separator: [next(csv.reader([line.decode(errors="ignore")], delimiter=separator), []) for line in top]
        for separator in SEPARATORS
    }

    def likeness(place: tuple[int, str]) -> tuple[int, int]:
        cells = tables[place[1]][place[0]]
        return sum(bool(is_known(heading(cell))) for cell in cells), sum(map(bool, map(str.strip, cells)))

    header, separator = max(((line, each) for line in range(len(top)) for each in SEPARATORS), key=likeness)
    titles = tables[separator][header]
    _check_size(data.count(b"\n"), len(titles))
    start, end, cut_off_at = sum(len(line) + 1 for line in top[: header + 1]), len(data), None
    last_line = data[max(data.rfind(b"\n") + 1, start) :]
    if not is_typed and last_line.strip() and last_line.count(separator.encode()) < len(titles) - 1:
        end, cut_off_at = end - len(last_line), data.count(b"\n") + 1
    names = separator.join(map(str, range(len(titles) + 1))).encode()
    text = b"\n".join([names, memoryview(data)[start:end]])
    cells = pl.scan_csv(text, separator=separator, infer_schema=False, truncate_ragged_lines=True)
    return Sheet(titles, cells, header + 1, tables[separator][:header], cut_off_at, separator, text)
