import json
import re
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.model.conditions import Conditions, PowerSource
from patchtoll.model.status import MonitoredStatus, State, StatusCode
from patchtoll.report.formats.monitoring import FORMATS
from patchtoll.services import status_cache as service
from patchtoll.store.runs import RunStore

NOW = datetime.now(UTC)
SLOW = {"speed": CALLS_HALVED, "system": make_system(kernel="6.2.0", patched=True)}
BUSY = Conditions(other_cpu_share=0.6)


def store(*runs, age=1):
    for at, fields in enumerate(runs):
        RunStore().save(last := make_run(at - age - len(runs), since=NOW, **fields))
    return last if runs else None


@pytest.mark.parametrize(
    ("runs", "age", "code", "number"),
    [
        ([], 1, "no-baseline", 3),
        ([{}], 1, "no-baseline", 3),
        ([{}, {}], 1, "not-slower", 0),
        ([{}, {}], 60, "stale", 3),
        ([{}, {}], -400, "stale", 3),
        ([{}, {}], -1.5, "not-slower", 0),  # half a day ahead, as from a wrong time zone
        ([{}, {"conditions": Conditions(power_saver=True)}], 1, "findings", 1),
        ([{}, SLOW], 1, "slower-once", 1),
        ([{}, SLOW, SLOW], 1, "slower", 2),
        ([{}, SLOW, SLOW], 60, "slower", 2),
        ([{}, SLOW | {"conditions": BUSY}], 1, "disturbed", 3),
        ([{"conditions": BUSY}, {}], 1, "disturbed", 3),
        ([{"conditions": Conditions(throttled=True)}, {}], 1, "disturbed", 3),
        ([{"conditions": Conditions(power_source=PowerSource.BATTERY)}, {}], 1, "disturbed", 3),
        ([{"conditions": Conditions(power_source=PowerSource.BATTERY)}] * 2, 1, "not-slower", 0),
        ([{}, {"conditions": Conditions(throttled=True)}, {}], 1, "not-slower", 0),
        ([{"noise": 0.8}, {"noise": 0.8}], 1, "cannot-tell", 3),
    ],
)
def test_each_history_has_its_state_in_every_format(cli, runs, age, code, number):
    store(*runs, age=age)
    status, out, _err = cli("status", "--json")
    assert (json.loads(out)["code"], status) == (code, number)
    word = list(State)[number].upper()
    expected = {
        "plain": (number, rf"{word}: .+\n(.+\n)*"),
        "nagios": (number, rf"PATCHTOLL {word} - [^|\n]+ \|( \w+=[\d.]+s?;;;0)+\n"),
        "checkmk": (0, rf'{number} "PatchToll" (\w+=[\d.]+\|?)+ .+\n'),
        "prometheus": (0, rf"(?s)# HELP .*\npatchtoll_state {number}\n.*\n"),
        "intune": (min(number, 1), rf'{{"state": "{word.lower()}", "code": "{code}".*}}\n'),
        "jamf": (0, rf"<result>{word} {code}: .+</result>\n"),
    }
    for tool, (exit_status, pattern) in expected.items():
        status, out, _err = cli("status", "--format", tool)
        assert (status, bool(re.fullmatch(pattern, out))) == (exit_status, True), out


def test_a_poor_baseline_names_the_way_out(cli):
    updated = {"system": make_system(kernel="6.2.0")}
    last = store({"conditions": Conditions(throttled=True)}, updated, updated)
    assert "--accept" in cli("status")[1]
    cli("edit", last.id, "--accept")
    assert cli("status")[0] == 0


def test_notes_that_cannot_be_read_are_no_good_news(cli, home):
    last = store({}, {})
    cli("edit", last.id, "--pin")
    (home / "notes" / f"{last.id}.json").write_bytes(b'{"pinned": tr')
    status, out, _err = cli("status", "--format", "nagios")
    assert (status, f"{last.id}.json: It is damaged" in out) == (3, True)
    cli("edit", last.id, "--unpin")
    assert cli("status")[0] == 0


@pytest.mark.parametrize(("second", "code"), [({}, "error"), (SLOW, "slower-once")])
def test_a_run_that_cannot_be_read_is_no_good_news(cli, home, second, code):
    store({}, second)
    (home / "runs" / "latest.json").write_bytes(b"{")
    found = json.loads(cli("status", "--format", "intune")[1])
    assert (found["code"], "latest.json" in found["message"]) == (code, code == "error")


def test_the_kept_answer_follows_notes_runs_and_the_calendar(cli, home, monkeypatch):
    def code():
        return json.loads(cli("status", "--json")[1])["code"]

    last = store({}, SLOW, age=3)
    assert code() == "slower-once"
    cli("edit", last.id, "--accept")
    assert code() == "accepted"
    store(SLOW)
    assert code() == "not-slower"
    (home / "cache" / "status.json").write_bytes(b"\xff{")
    assert code() == "not-slower"

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return NOW + timedelta(days=50)

    monkeypatch.setattr(service, "datetime", Later)
    assert code() == "stale"


def test_a_second_question_loads_neither_runs_nor_statistics(cli):
    store({}, {})
    cli("status")
    script = (
        "import sys; from patchtoll.cli.main import run_command_line as run; run(['status']); "
        "print([m for m in sys.modules if '.analysis' in m or '.measure' in m])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (done.stdout[:3], done.stdout.split()[-1]) == (b"OK:", b"[]")


@pytest.mark.parametrize(
    ("arguments", "status", "start"),
    [
        ("--format nagios --bogus", 3, "PATCHTOLL UNKNOWN - "),
        ("--format=nagios", 3, "PATCHTOLL UNKNOWN - Cannot read"),
        ("--format checkmk", 0, '3 "PatchToll" - Cannot read'),
        ("--format intune", 1, '{"state": "unknown", "code": "error"'),
        ("--format zabbix", 3, ""),
        ("--format jamf --json", 3, '{\n  "error"'),
    ],
)
def test_an_error_is_unknown_and_never_critical(cli, home, arguments, status, start):
    home.mkdir()
    (home / "runs").touch()
    found, out, _err = cli("status", *arguments.split())
    assert (found, out[: len(start)]) == (status, start)
    assert cli("list", "--bogus")[0] == 2


@given(st.text(), st.sampled_from([1, 900]))
def test_no_message_breaks_a_format(text, repeats):
    message = f"{text}|</result>\\n\n느림" * repeats
    status = MonitoredStatus(state=State.UNKNOWN, code=StatusCode.ERROR, message=message)
    out = {tool: write(replace(status, runs=2), NOW).text for tool, write in FORMATS.items()}
    assert all(len(out[tool].split("\n")) == 1 for tool in ("nagios", "checkmk", "intune", "jamf"))
    assert (out["nagios"].count("|"), "\\" in out["checkmk"]) == (1, False)
    assert ElementTree.fromstring(out["jamf"]).text.startswith("UNKNOWN error: ")
    assert len(out["intune"].encode("ascii")) <= 2046
    assert json.loads(out["intune"])["code"] == "error"
