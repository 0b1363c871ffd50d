"""Logs that are already Python objects."""

from typing import Any

import polars as pl

from engine.match import Match
from engine.readers.sheets import Sheet
from engine.readers.tables import read_sheet
from engine.reading import Reading


def read_object(log: Any, reading: Reading) -> Match:
    library = {kind.__module__.partition(".")[0] for kind in type(log).__mro__}
    if "kloppy" in library:
        from engine.readers.providers.dataset import read_dataset

        return read_dataset(log, reading)
    if isinstance(log, pl.DataFrame | pl.LazyFrame):
        return read_sheet(Sheet.of_frame(log.lazy().collect()), reading)
    if "pandas" in library and hasattr(log, "columns"):
        return read_sheet(Sheet.of_frame(_from_pandas(log)), reading)
    raise TypeError(f"a log is a path, a kloppy dataset or a table, not {type(log).__name__}")


def _from_pandas(table: Any) -> pl.DataFrame:
    """By way of numpy: polars' own conversion needs pyarrow, and fails on columns of mixed types."""
    if any(table.index.names):
        table = table.reset_index(allow_duplicates=True)
    columns = {}
    for heading, column in table.items():
        name = "_".join(map(str, heading)) if isinstance(heading, tuple) else str(heading)
        values = column.to_numpy()
        if values.dtype.kind == "O":
            values = column.astype("string").to_numpy(object, na_value=None).tolist()
        elif values.dtype.kind in "mM":
            values = values.astype(f"{values.dtype.kind}8[us]")
        columns[name] = pl.Series(values)
    return pl.DataFrame(columns)
