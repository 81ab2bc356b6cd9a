"""What every result can do: become JSON, a tidy table or a file, and show itself."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar, cast

from propter._io.files import Location, check_output, replacing
from propter._support.defaults import PICTURE_FORMATS, TABLE_FORMATS
from propter._support.errors import InputError

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

_MOST_SHEET_ROWS = 2**20

Row = dict[str, Any]
Item = TypeVar("Item")


class Views(Protocol):
    """What shows a result. It stands above every result, so it is loaded by name, on first use."""

    def plot(self, result: "Result", kind: str | None) -> "Figure": ...

    def save_plot(self, result: "Result", kind: str | None, path: Path) -> None: ...

    def page(self, result: "Result") -> str: ...


def views() -> Views:
    return cast(Views, import_module("propter.views.dispatch").VIEWS)


class Result(ABC):
    formats: ClassVar[tuple[str, ...]] = TABLE_FORMATS

    @abstractmethod
    def rows(self) -> list[Row]:
        """The result as tidy rows."""

    def document(self) -> Any:
        """The result as the lists and dicts that `--json` prints."""
        return self.rows()

    def to_json(self) -> str:
        return json.dumps(_finite(self.document()), allow_nan=False)

    def to_table(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows(), infer_schema_length=None)

    def plot(self, kind: str | None = None) -> "Figure":
        """A Matplotlib figure, for the results that have one."""
        return views().plot(self, kind)

    def write(self, path: Location, *, force: bool = False, plot: str | None = None) -> None:
        """Write in the format that the extension names. Only `force` replaces a file."""
        extension = check_output(Path(path), self.formats, force)
        if plot is not None and extension not in PICTURE_FORMATS:
            raise InputError(f"`plot=` picks a picture, and {path} is none. Name an .svg or .png.")
        with replacing(Path(path)) as draft:
            if extension in PICTURE_FORMATS:
                views().save_plot(self, plot, draft)
            else:
                self._write(draft, extension)

    def _write(self, path: Path, extension: str) -> None:
        if extension == ".json":
            path.write_text(self.to_json() + "\n", encoding="utf-8")
        else:
            path.write_bytes(_encode_table(self.to_table(), extension))

    def __str__(self) -> str:
        return format_rows(self.rows())

    def _repr_html_(self) -> str:
        table = self.to_table()._repr_html_()
        if ".svg" not in self.formats:
            return table
        try:
            return str(self.plot()._repr_svg_()) + table  # type: ignore[attr-defined]
        except InputError:  # too much to plot
            return table


@dataclass(frozen=True)
class ResultList(Result, Generic[Item]):
    """A result that is also a sequence."""

    items: tuple[Item, ...]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Item:
        return self.items[index]


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return value if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value


def write_table(table: "pl.DataFrame", path: Location, *, force: bool = False) -> None:
    extension = check_output(Path(path), TABLE_FORMATS, force)
    with replacing(Path(path)) as draft:
        draft.write_bytes(_encode_table(table, extension))


def _encode_table(table: "pl.DataFrame", extension: str) -> bytes:
    import io

    import polars as pl

    buffer = io.BytesIO()
    if extension == ".parquet":
        table.write_parquet(buffer)
    elif extension == ".json":
        table.write_json(buffer)
    elif extension == ".xlsx":
        import xlsxwriter

        if len(table) >= _MOST_SHEET_ROWS:
            raise InputError(f"A sheet cannot hold {len(table):,} rows. Write CSV or Parquet.")
        as_text = {"strings_to_formulas": False, "strings_to_urls": False}
        options = {**as_text, "nan_inf_to_errors": True, "in_memory": True}
        with xlsxwriter.Workbook(buffer, options) as workbook:
            table.write_excel(workbook)
    else:
        # A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text.
        formula = r"^([=@\t\r]|[+-].*[^\d.])"
        names = pl.Series(table.columns, dtype=pl.String).str.replace(formula, "'$1")
        table = table.with_columns(pl.col(pl.String).str.replace(formula, "'$1"))
        table.columns = names.to_list()
        table.write_csv(buffer, separator="\t" if extension == ".tsv" else ",")
    return buffer.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "-"
    if isinstance(value, float) and 0 < abs(value) < 0.001:  # never rounded to nothing
        return f"{value:.1e}"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def format_rows(rows: list[Row]) -> str:
    """Rows as aligned plain text.

    >>> print(format_rows([{"candidate": "A", "whether": 0.5}]))
    candidate  whether
    A            0.500
    """
    columns = []
    for name in {name: None for row in rows for name in row}:
        values = [row.get(name) for row in rows]
        cells = [name, *map(_cell, values)]
        align = str.ljust if any(isinstance(value, str) for value in values) else str.rjust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))
