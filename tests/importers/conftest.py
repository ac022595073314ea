from pathlib import Path

import pytest

REPORTS = Path(__file__).parent / "reports"


@pytest.fixture(scope="session")
def reports():
    """Small made-up reports in each format, by file name."""
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(REPORTS.iterdir())}


@pytest.fixture
def write(tmp_path):
    def to_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return to_file
