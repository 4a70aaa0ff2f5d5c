"""The runs of a collection, in its table and its ledger, less those that are out of date."""

import logging
from dataclasses import dataclass
from pathlib import Path

from ...lpboost.predictions import spreadsheet_safe
from . import digests
from .collection import KEY, Key, read_records, write_records
from .family import Family
from .ledger import Ledger, Record

log = logging.getLogger("pebblpy")


@dataclass(frozen=True)
class History:
    digests: dict[str, str]
    """Today's, for the instances of this command, by their names in the table."""
    adopted: dict[str, str]
    """For the instances whose rows have none."""

    @classmethod
    def of(
        cls, family: Family, paths: list[str], table: Path, earlier: list[Record], ledger: Ledger
    ) -> "History":
        current = digests.digests_of(family, paths)
        sources = [each for each in (table, *ledger.files()) if each.exists()]
        written_at = min((each.stat().st_mtime for each in sources), default=0.0)
        adopted = digests.adopted(family, current, earlier + ledger.records(), written_at)
        return cls({spreadsheet_safe(path): digest for path, digest in current.items()}, adopted)

    def current(self, records: list[Record]) -> list[Record]:
        return [record for record in map(self._stamped, records) if self._is_current(record)]

    def set_aside(self, records: list[Record], path: Path) -> None:
        """Add the runs that are out of date to another table, so that no measurement is lost."""
        stamped = map(self._stamped, records)
        if stale := [each for each in stamped if "solver" in each and not self._is_current(each)]:
            write_records(path, {_long_key(run): run for run in read_records(path) + stale})
            log.warning("Runs of an older instance or solver moved to %s: %d.", path, len(stale))

    def _stamped(self, record: Record) -> Record:
        digest = record.get(digests.COLUMN, "")
        if digest in ("", digests.DOUBTFUL):
            digest = self.adopted.get(record["instance"], digest)
        return record | {digests.COLUMN: digest}

    def _is_current(self, record: Record) -> bool:
        digest = record[digests.COLUMN]
        return bool(self.digests.get(record["instance"], digest) == digest)


def _long_key(run: Record) -> Key:
    return tuple(str(run[name]) for name in (*KEY, digests.COLUMN, "seconds"))
