"""Tables as people have them, read into typed DataFrames."""

from .column import Kind
from .reading import Reading
from .sources import read_table
from .table import Table

__all__ = ["Kind", "Reading", "Table", "read_table"]
