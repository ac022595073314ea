import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factories import make_run
from patchtoll.errors import InputError
from patchtoll.model.run import FORMAT, Mode
from patchtoll.model.system import ProtectionState
from patchtoll.store.run_file import decode_run, encode_run

FORMATS = Path(__file__).parent / "formats"


def document():
    return json.loads(encode_run(make_run()))


def test_a_run_survives_the_round_trip():
    run = make_run(label="업데이트 후")
    assert decode_run(encode_run(run)) == run


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_file_of_every_format_opens_whole(version):
    content = (FORMATS / f"{version}.json").read_bytes()
    opened = json.loads(encode_run(decode_run(content)))
    assert set(leaves(json.loads(content))) <= set(leaves(opened))


def test_unknown_fields_tests_and_values_are_tolerated():
    later = document() | {"weather": "fine", "kind": "stress"}
    later["results"][0] |= {"test": "teleport", "mode": "cluster", "colour": "red"}
    later["system"]["protections"][0]["state"] = "half-asleep"
    run = decode_run(json.dumps(later))
    assert (run.results[0].test, run.results[0].mode) == ("teleport", "cluster")
    assert run.results[0].mode not in list(Mode)
    assert run.system.protections[0].state is ProtectionState.UNKNOWN
    assert not run.measured_by_us


def test_a_newer_format_is_named_as_such():
    with pytest.raises(InputError, match=r"newer PatchToll \(format 2\)"):
        decode_run('{"format": 2, "results": "anything"}')


@pytest.mark.parametrize("figure", ["0", "-1", "1e999", "NaN", '"7"'])
def test_a_figure_must_be_positive_and_finite(figure):
    text = f'{{"format": 1, "id": "a", "results": [{{"test": "pipe", "samples": [{figure}]}}]}}'
    with pytest.raises(InputError, match="damaged"):
        decode_run(text)


def test_a_repeated_result_is_refused():
    twice = document()
    twice["results"].append(twice["results"][0])
    with pytest.raises(InputError, match="twice"):
        decode_run(json.dumps(twice))


def test_a_date_without_a_zone_is_utc():
    run = decode_run(json.dumps(document() | {"started": "2026-01-09T10:00:00"}))
    assert run.started == make_run().started


JUNK = st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.just([[]])


@given(st.data(), JUNK)
def test_any_one_wrong_value_gives_a_run_or_a_message(data, junk):
    changed = document()
    path, _value = data.draw(
        st.sampled_from([leaf for leaf in leaves(changed) if len(leaf[0]) < 4])
    )
    parent = changed
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = junk
    try:
        assert len(decode_run(json.dumps(changed)).results) == 24
    except InputError as error:
        assert "damaged" in str(error) or "newer" in str(error)


@pytest.mark.parametrize("content", [b'{"id": "a", "results": []}', b'{"id":"a","format":2}'])
def test_a_file_must_state_a_format_that_we_know(content):
    with pytest.raises(InputError, match="format"):
        decode_run(content)
