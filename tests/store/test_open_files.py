import sys

import pytest

from patchtoll.errors import StoreError
from patchtoll.store import files

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows minds an open file")


def test_a_write_waits_for_a_reader(tmp_path, monkeypatch):
    path = tmp_path / "settings.json"
    path.write_bytes(b"old")
    with path.open("rb") as reader:
        monkeypatch.setattr(files.time, "sleep", lambda _s: reader.close())
        files.write_atomically(path, b"new")
        assert reader.closed
    assert path.read_bytes() == b"new"


def test_a_reader_that_stays_gives_an_error_and_loses_nothing(tmp_path, monkeypatch):
    path = tmp_path / "settings.json"
    path.write_bytes(b"old")
    monkeypatch.setattr(files.time, "sleep", lambda _s: None)
    with path.open("rb"), pytest.raises(StoreError):
        files.write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
