import json

import pytest

from patchtoll.errors import InputError
from patchtoll.services.examples import EXAMPLES, example_runs, example_subject

# After as a percentage of before, with 1 copy and with 4, as the post prints them.
PRINTED_RATIOS = {
    "dhrystone": (91.65, 103.02),
    "whetstone": (92.03, 99.86),
    "execl": (88.26, 86.22),
    "file-copy-1024": (79.72, 169.03),
    "file-copy-256": (89.08, 184.52),
    "file-copy-4096": (93.1, 137.39),
    "pipe": (36.15, 41.54),
    "context-switch": (71.27, 60.8),
    "process-creation": (82.92, 93.73),
    "shell-1": (94.03, 95.91),
    "shell-8": (101.92, 91.91),
    "syscall": (28.03, 34.29),
}


def test_the_macbook_gives_its_24_printed_ratios_and_four_indexes():
    comparison = example_subject("macbook-2018").main
    ratios = {(i.key.test, i.key.mode): round(100 * i.ratio, 2) for i in comparison.items}
    assert ratios == {
        (test, mode): ratio
        for test, pair in PRINTED_RATIOS.items()
        for mode, ratio in zip(("single", "all"), pair, strict=True)
    }
    indexes = [[round(i.value, 1) for i in run.indexes] for run in example_runs("macbook-2018")]
    assert indexes == [[554.8, 1031.2], [412.1, 925.2]]
    assert [round(overall.ratio, 3) for overall in comparison.overall] == [0.743, 0.897]


def test_the_macbooks_protection_is_marked_as_inferred():
    changes = {change.what: change for change in example_subject("macbook-2018").main.changes}
    meltdown = changes["protection:meltdown"]
    assert (*meltdown.texts, meltdown.inferred) == ("vulnerable", "mitigated", True)


def test_three_states_are_each_set_against_the_first_and_the_previous():
    series = example_subject("three-states-2018")
    assert set(series.pairs) == {(0, 1), (0, 2), (1, 2)}
    ratios = {item.key.test: item.ratio for item in series.main.items}
    assert ratios["table:unixbench-index"] == pytest.approx(4644.8 / 7346.9)
    assert ratios["table:c-ray"] == pytest.approx(37.62 / 37.66)


def test_the_amd_servers_show_no_slowdown_and_the_xeons_do():
    for name, comparison in example_subject("five-servers-2018").machines:
        slower = any(item.verdict == "slower" for item in comparison.items)
        assert slower == ("AMD" not in name), name


def test_every_run_is_credited_and_is_an_import():
    runs = [run for example in EXAMPLES for run in example_runs(example.id)]
    assert len({run.id for run in runs}) == 15
    assert all(run.credit and run.kind == "import" for run in runs)


def test_an_unknown_example_lists_the_choices():
    with pytest.raises(InputError, match="example:macbook-2018-before, example:macbook-2018-after"):
        example_runs("macbook-2018-later")


def test_the_command_line_compares_two_examples(cli):
    _status, out, _err = cli(
        "compare", "example:macbook-2018-before", "example:macbook-2018-after", "--json"
    )
    assert json.loads(out)["verdict"] == "slower"
