import pytest

from patchtoll import __main__ as start
from patchtoll.cli import main as command_line


def test_ctrl_c_before_the_command_starts_exits_with_130(monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr(command_line, "main", interrupted)
    with pytest.raises(SystemExit) as stopped:
        start.main()
    assert stopped.value.code == 130
