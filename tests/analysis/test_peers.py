import json
import math
import random
import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from msgspec import structs

from factories import CALLS_HALVED, make_run, make_steady_run, make_system
from patchtoll.analysis.fleet.survey import survey
from patchtoll.analysis.peers.compare import Peers
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.model.comparison import LOSSES, Side, Verdict
from patchtoll.model.conditions import Conditions, PowerSource
from patchtoll.model.run import Status
from patchtoll.model.system import Machine, Os, OsFamily, Privilege
from patchtoll.render.pictures import draw_card
from patchtoll.report.options import CardOptions, Style
from patchtoll.report.wording.verdict import verdict_words
from patchtoll.services.compare import compare_sides
from patchtoll.services.export import export, report_of
from patchtoll.services.library import Library
from patchtoll.services.peers import against_peers
from patchtoll.store.run_file import encode_run

BUSY = Conditions(other_cpu_share=0.6)
HISTORY_WORDS = re.compile(r"\b(before|after|since|earlier|later|updated?)\b", re.IGNORECASE)


def twin(number, speed=1.0, day=0, by_test=None, **fields):
    speeds = {spec.id: speed * (by_test or {}).get(spec.id, 1) for spec in CORE_TESTS}
    return make_run(day, speeds, machine=f"{number:06}-pc", **fields)


def twins(count, spread=0.02, seed=0):
    chance = random.Random(seed)
    return [twin(1 + number, math.exp(chance.gauss(0, spread))) for number in range(count)]


def compared(run, runs):
    return against_peers(Side(runs=(run,)), runs).main


@pytest.fixture
def ask(cli, tmp_path):
    def compare(run, others, *options):
        (folder := tmp_path / "fleet").mkdir(exist_ok=True)
        for each in (run, *others):
            (folder / f"{each.id}.json").write_bytes(encode_run(each))
        return cli("compare", folder / f"{run.id}.json", "--peers", folder, *options)

    return compare


def test_a_slow_computer_is_found_and_the_baseline_is_named(ask):
    status, out, _err = ask(twin(0, 0.55), twins(12), "--json", "--fail-on-slower")
    document = json.loads(out)
    assert (status, document["verdict"], document["baseline"]) == (1, "slower", "peers")
    assert document["overall"][0]["ratio"] == pytest.approx(0.55, rel=0.03)
    assert (document["sides"][0]["title"], document["spread"]["code"]) == ("12 peers", "peers")
    assert "Slower than its peers, at 5" in document["headline"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({}, "no-change"),
        ({"speed": 1.6}, "no-change"),
        ({"speed": 0.55}, "power-or-heat"),
        ({"speed": 0.55, "conditions": BUSY}, "busy"),
        ({"by_test": CALLS_HALVED}, "nothing-found"),
        ({"by_test": CALLS_HALVED, "system": make_system(patched=True)}, "protection-changed"),
        ({"by_test": CALLS_HALVED, "system": make_system(kernel="6.2.0")}, "os-changed"),
    ],
)
def test_no_words_speak_of_a_past(ask, qapp, fields, code):
    run, others = twin(0, **fields), twins(5)
    assert compared(run, others).diagnosis.code == code
    series = against_peers(Side(runs=(run,)), others)
    texts = [export(series, suffix).decode() for suffix in (".txt", ".md")]
    for style in Style:
        card = draw_card(report_of(series), CardOptions(style=style))
        texts.append("\n".join(label.text for label in card.labels))
    for text in (ask(run, others, "--figures")[1], *texts):
        assert "peers" in text
        assert HISTORY_WORDS.findall(text) == []


def test_a_comparison_with_peers_is_exported(ask, cli, tmp_path):
    ask(run := twin(0, 0.55), twins(3))
    folder = tmp_path / "fleet"
    out = cli("export", folder / f"{run.id}.json", "--peers", folder, "-o", "-")[1]
    assert out.startswith("Slower than its peers")


def test_the_range_follows_the_spread_between_computers():
    assert compared(twin(0, 0.8), twins(30, spread=0.01)).verdict is Verdict.SLOWER
    assert compared(twin(0, 0.8), twins(30, spread=0.15)).verdict is Verdict.UNCLEAR


@pytest.mark.parametrize("count", [3, 15])
def test_ordinary_twins_are_seldom_called_slower(count):
    fleets = (twins(count + 1, spread=0.06, seed=seed) for seed in range(40))
    assert sum(compared(runs[0], runs).verdict in LOSSES for runs in fleets) <= 2


def test_each_other_computer_has_one_voice_and_slow_ones_do_not_hide_a_slow_one():
    own = [twin(0, 0.55, day) for day in range(6)]
    loud = [twin(50, 0.55, day) for day in range(20)]
    found = compared(own[-1], [*own, *loud, *twins(8)])
    assert (len(found.before.runs), found.verdict) == (9, Verdict.SLOWER)


def test_clones_count_only_where_names_tell_them_apart():
    clones = [
        replace(run, machine=Machine(id="image", name=f"pc{at}", boot=f"{at}"))
        for at, run in enumerate(twins(5))
    ]
    among = Peers([[each] for each in clones])
    assert among.of(clones[0]) == clones[:0:-1]
    assert among.of(replace(clones[0], machine=Machine(id="image"))) == []
    assert len(among.of(replace(clones[0], machine=Machine(id="new image", name="PC0")))) == 4


@pytest.mark.parametrize(
    "unlike",
    [
        {"conditions": BUSY},
        {"cpus": (0,)},
        {"system": make_system(model="Other")},
        {"system": make_system(os=Os(family=OsFamily.WINDOWS))},
        {"system": make_system(emulation="Rosetta 2")},
        {"system": make_system(privilege=Privilege.SYSTEM)},
    ],
)
def test_unlike_runs_are_no_peers(unlike):
    run = twin(0, system=make_system(privilege=Privilege.USER))
    assert len(compared(run, [*twins(3), twin(9, **unlike)]).before.runs) == 3


def test_only_what_most_peers_do_not_share_is_listed(ask):
    run = twin(0, conditions=Conditions(power_source=PowerSource.BATTERY))
    odd = twin(9, day=1, system=make_system(kernel="7.0"))
    assert [each.what for each in compared(run, [*twins(4), odd]).changes] == ["power-source"]
    assert "Power: on battery; usual among its peers: plugged in" in ask(run, twins(4))[1]


@pytest.mark.parametrize(
    ("others", "said"),
    [
        ([], "No other computer"),
        (twins(2), "were found: 2"),
        ([*twins(2), twin(9, conditions=BUSY)], "2 of 3"),
    ],
)
def test_too_few_peers_are_refused_with_the_reason(ask, others, said):
    status, _out, err = ask(twin(0), others)
    assert (status, said in err) == (2, True)


def test_a_row_with_no_verdict_says_why():
    failed, *rest, lone = (own := twin(0)).results
    failed = structs.replace(failed, status=Status.FAILED, value=None, samples=())
    peers = [replace(each, results=each.results[:-1]) for each in twins(4)]
    series = against_peers(Side(runs=(replace(own, results=(failed, *rest, lone)),)), peers)
    assert {of.key: verdict_words(of) for of in series.main.items if of.low is None} == {
        failed.key: "Failed on this computer",
        lone.key: "Not comparable: too few peers have this test",
    }


def test_the_slow_ones_among_many_are_picked_out():
    runs = [*twins(70, spread=0.04), twin(0, 0.55)]
    machines = survey(runs, datetime.now(UTC)).machines
    assert [each.computer.latest for each in machines if each.below_peers] == runs[-1:]


def test_peers_stay_peers_when_compared_again_and_stay_out_of_a_support_file():
    series = against_peers(Side(runs=(twin(0, 0.55),)), twins(4))
    assert compare_sides(series.sides, Library()).main.overall == series.main.overall
    (side,) = json.loads(export(series, ".patchtoll"))["sides"]
    assert [run["id"] for run in side["runs"]] == [twin(0).id]


def test_a_crowded_spell_is_not_taken_for_a_slow_computer():
    peers = [make_steady_run(machine=f"{number:06}-pc") for number in range(1, 21)]
    crowded = make_steady_run(crowded=0.75, machine="own-pc")
    as_slow = make_steady_run(clock=0.7, machine="own-pc")
    assert compared(crowded, peers).verdict not in LOSSES
    assert compared(as_slow, peers).verdict is Verdict.SLOWER
