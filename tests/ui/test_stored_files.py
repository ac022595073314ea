"""The window, when what is stored cannot be read or written."""

from factories import make_run
from patchtoll.store.runs import NotKeptError


def test_an_unreadable_runs_folder_is_not_an_empty_one(window, home, settle, shown, press):
    home.mkdir(exist_ok=True)
    (home / "runs").write_bytes(b"in the way")
    window.session.reload()
    settle()
    for page in ("history", "compare", "home"):
        window.pages.show_page(page)
        settle()
        assert "Cannot read" in shown(window)
        assert "Your stored runs cannot be read" in shown(window)
        assert "No runs yet" not in shown(window)
        assert "Nothing to compare yet" not in shown(window)
    (home / "runs").unlink()
    press(window, "Try again")
    settle()
    assert "Cannot read" not in shown(window)


def test_closing_leaves_unreadable_settings_alone(window, home):
    (home / "settings.json").mkdir(parents=True)
    assert window.close()
    assert (home / "settings.json").is_dir()


def test_closing_leaves_damaged_settings_alone(window, home):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_bytes(content := b'{"commands": [{"command": "make"}],}')
    assert window.close()
    assert (home / "settings.json").read_bytes() == content


def test_a_damaged_files_copy_is_not_said_to_be_left_as_it_is(window, home, settle, shown):
    home.mkdir(exist_ok=True)
    (home / "settings.damaged").write_bytes(b"{,}")
    window.session.reload()
    settle()
    assert "delete the copy" in shown(window)
    assert "left as it is" not in shown(window)


def test_a_saved_size_that_is_not_text_is_passed_over(window, session):
    session.update_settings(window={"geometry": "caf\udce9"})
    window.resize(770, 530)
    window._restore_geometry()
    assert window.height() != 530


def test_a_run_that_cannot_be_stored_is_shown(window, monkeypatch, settle, shown, messages):
    def full_disk(*_any):
        raise NotKeptError("No space left.", make_run(label="not stored"))

    monkeypatch.setattr("patchtoll.ui.running.launcher.perform_run", full_disk)
    window.runs.run_default()
    settle()
    assert messages() == ["No space left."]
    assert "not stored" in shown(window)
