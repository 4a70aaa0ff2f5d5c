"""Input files, compressed or not."""

import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from pebblpy import InputError
from pebblpy.files import format_suffix, read_text, unpacked_name


def zipped(data, names=("folder/", "folder/a.txt", "__MACOSX/folder/._a.txt")):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


PACKERS = {".gz": gzip.compress, ".BZ2": bz2.compress, ".xz": lzma.compress, ".zip": zipped}


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_file_is_unpacked_by_its_suffix(tmp_path, suffix):
    path = tmp_path / f"a.CSV{suffix}"
    path.write_bytes(PACKERS[suffix]("\N{BYTE ORDER MARK}é\r\nb".encode()))
    assert read_text(path) == "é\nb"
    assert (unpacked_name(path), format_suffix(path)) == ("a.CSV", ".csv")


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_damaged_archive_is_refused(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    for data in (b"1 2 3\n" * 9, PACKERS[suffix](b"1 2 3\n")[:-9]):
        path.write_bytes(data)
        with pytest.raises(InputError, match=path.name):
            read_text(path)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.zip", "holds 2 files"), ("a.zst", "unpacked first"), ("a.tar.gz", "unpacked first")],
)
def test_other_archives_are_refused_for_their_true_cause(tmp_path, name, cause):
    (tmp_path / name).write_bytes(zipped(b"1", ["a", "b"]))
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / name)
