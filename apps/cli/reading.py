"""The options of every command that reads a table."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .bundles import with_options

if TYPE_CHECKING:
    from ..lpboost import Reading

DATA_HELP = "A table (CSV, TSV, ARFF, Parquet, Excel), an MMA file or demo:breast-cancer."

Data = Annotated[str, Argument(metavar="DATA", help=DATA_HELP)]


def _options(
    encoding: Annotated[
        str, Option(metavar="NAME", help="The file's encoding, such as cp1252 or utf-16.")
    ] = "UTF-8",
    separator: Annotated[
        str | None, Option(metavar="CHAR", help="What divides cells, if not , ; | or a tab.")
    ] = None,
    decimal: Annotated[
        str | None, Option(metavar="CHAR", help="The decimal mark, if the file leaves it in doubt.")
    ] = None,
    date_order: Annotated[
        str | None, Option(metavar="ORDER", help="dmy, mdy or ymd, for dates such as 01/02/20.")
    ] = None,
    header_line: Annotated[
        int | None, Option(metavar="N", help="The line that names the columns, below any title.")
    ] = None,
    last_line: Annotated[
        int | None, Option(metavar="N", help="The line on which the table ends, above any notes.")
    ] = None,
    no_header: Annotated[
        bool, Option("--no-header", help="Call the columns column1, column2 and so on.")
    ] = False,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet of a workbook. By default the first.")
    ] = None,
    missing: Annotated[
        list[str] | None, Option(metavar="VALUE", help="This marks a missing value. Repeatable.")
    ] = None,
    text: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="This column holds categories. Repeatable.")
    ] = None,
    merge_labels: Annotated[
        bool | None,
        Option("--merge-labels/--keep-labels", help="Whether good and Good. are one class."),
    ] = None,
) -> "Reading":
    """The fields of `Reading`, as typer needs to see them."""
    given = {name: value for name, value in locals().items() if value is not None}
    from ..lpboost.tables import Reading

    return Reading(**given)


with_reading = with_options("reading", _options)
