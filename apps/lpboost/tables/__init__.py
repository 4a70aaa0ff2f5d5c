"""Tables as people have them, read into typed DataFrames."""

from .reading import Reading
from .sources import read_table
from .table import Table

__all__ = ["Reading", "Table", "read_table"]
