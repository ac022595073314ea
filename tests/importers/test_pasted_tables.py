"""Before-and-after tables as people paste them."""

import random
from datetime import UTC, datetime

import pytest

from patchtoll.errors import InputError
from patchtoll.importers.draft import Choices
from patchtoll.importers.order import OrderedBy, order_of
from patchtoll.importers.table.figure import pair_in
from patchtoll.model.comparison import Side
from patchtoll.model.run import Better
from patchtoll.services.compare import compare_sides
from patchtoll.services.importing import read_paste
from patchtoll.services.library import Library


def read(text, **choices):
    """Each test's figures, the earliest first, and its direction."""
    found = {}
    for run in read_paste(text, Choices(**choices)).in_order:
        for result in run.results:
            found.setdefault(result.name, [result.better.value]).append(result.value)
    return found


def said(text, **choices):
    return " ".join(read_paste(text, Choices(**choices)).reading)


@pytest.mark.parametrize(
    ("before", "after", "values"),
    [
        ("314,685", "312,842", [314685, 312842]),
        ("1,204", "987", [1204, 987]),
        ("1.204", "987", [1204, 987]),
        ("1.204", "2", [1.204, 2]),
        ("0,03", "0,87", [0.03, 0.87]),
        ("4m10.2s", "1h 2min 3.125s", [250.2, 3723.125]),
        ("1분 7초", "30초", [67, 30]),
        ("4分10秒", "1:05:03", [250, 3903]),
        ("950 ms", "1.9 s", [950, 1900]),
        ("2 GiB/s", "512 MiB/s", [2, 0.5]),
        ("100 MB/s", "400 Mbit/s", [100, 50]),
        ("32.7k", "1.2M", [32700, 1200000]),
        ("32.7k IOPS", "9800 IOPS", [32700, 9800]),
        ("14만7천65점", "7천346.9점", [147065, 7346.9]),
        ("1億2千万", "3.5万", [120000000, 35000]),
        ("一万二千", "１２３", [12000, 123]),
        ("37.5 ± 0.3 ms", "44.5ms ± 2%", [37.5, 44.5]),
        ("520 (0.0%)", "410 (-21%)", [520, 410]),
        ("5 widgets", "6 widgets", [5, 6]),
    ],
)
@pytest.mark.parametrize("bar", [" | ", "\t", "   "])
def test_a_cell_is_read_whole(before, after, values, bar):
    text = f"lower is better\nTest{bar}Before{bar}After\nJob{bar}{before}{bar}{after}"
    assert read(text) == {"Job": ["lower", *values]}


@pytest.mark.parametrize(
    "cell",
    ["10-12", "<1", "~5", "4s10m", "1万5", "3천2만4만", "5 MB", "5", "7 parsecs", "4/5", "crashed"],
)
def test_any_other_cell_is_refused_by_name(cell):
    with pytest.raises(InputError, match=f"Line 3: .*“{cell}”"):
        read(f"Test | Before | After\nBoot | 3 s | 4 s\nJob | 6 s | {cell}")


@pytest.mark.parametrize("note", ["warm → cold", "see run/2"])
def test_a_note_in_two_parts_is_no_pair_of_figures(note):
    assert pair_in(note) is None
    text = f"Test | Before | After | Remark\nBoot | 3 s | 4 s | {note}"
    assert read(text) == {"Boot": ["lower", 3, 4]}


@pytest.mark.parametrize(
    "table",
    [
        "test,after,before\nread,4,5\nwrite,6,8",
        "test,patched,unpatched,speed-up\nread,4,5,0.8\nwrite,6,8,0.75",
        "test,old,new,whatever\nread,5,4,0.8\nwrite,8,6,0.75",
        "test,old,whatever,new\nread,5,20%,4\nwrite,8,25%,6",
        "test,old,new,new/old\nread,5,4,0.9\nwrite,8,6,0.7",
        "test,KPTI,no KPTI,KPTI / no KPTI\nread,4,5,0.8\nwrite,6,8,0.75",
        "(2 threads)   w/o patch   w/ patch\nread   5   4   -20%\nwrite   8   6   -25%",
        ",read,write\nBefore,5,8\nAfter,4,6\nChange,-20%,-25%",
        "test,4.14,4.9\nread,4,5\nwrite,6,8",
        "test | new/old\nread | 4/5\nwrite | 6/8",
        "test | result\nread | 5 → 4\nwrite | 8 -> 6",
        "read: 5 -> 4\nwrite: 8 -> 6",
        "test after before\nread 4 5\nwrite 6 8",
        "          after      before\nread   4 (  -20%)   5 (  0%)\nwrite  6 (  -25%)   8 (  0%)",
        "kernel,read,write\nnew kernel,4,6\nold kernel,5,8\nTotal,9,14",
        "read,write,kernel\n4,6,new kernel\n5,8,old kernel",
        "read,write,which\n4,6,after\n5,8,before",
        ",read,write\n패치 후,4,6\n패치 전,5,8",
        "test,kernel,value\nread,after,4\nread,before,5\nwrite,after,6\nwrite,before,8",
        "After:\nread: 4\nwrite: 6\nBefore:\nread: 5\nwrite: 8",
        "|test|before|after|\n|-|-|-|\n|read|5|4|\n\n|test|new|old|\n|-|-|-|\n|write|6|8|",
        "┌──┬──┬──┐\n│ test │ 適用後 │ 適用前 │\n├──┼──┼──┤\n│ read │ 4 │ 5 │\n│ write │ 6 │ 8 │",
    ],
)
def test_sides_are_found_however_the_table_is_turned(table):
    assert read(table, better=Better.HIGHER) == {
        "read": ["higher", 5, 4],
        "write": ["higher", 8, 6],
    }


def test_titles_may_name_both_a_test_and_a_side():
    expected = {"ssd read": ["higher", 5, 4], "ssd write": ["higher", 8, 6]}
    for header in (
        "disk,read before,read after,write before,write after",
        "disk,read,,write,\n,before,after,before,after",
    ):
        assert read(f"higher is better\n{header}\nssd,5,4,8,6") == expected


@pytest.mark.parametrize(
    "text",
    ["After,Before\n15 s,12 s", "after,before,better\n15,12,lower", "after: 15 s\nbefore: 12 s"],
)
def test_one_test_needs_no_name(text):
    assert list(read(text).values()) == [["lower", 12, 15]]


def test_an_index_table_has_no_sides():
    assert len(read_paste("test,Baseline,Result,Index\nzip score,124,200,16").runs) == 1


def test_columns_of_different_measures_are_never_sides():
    assert len(read_paste("name,min,max\nread,5 ms,9 ms\nwrite,6 ms,12 ms").runs) == 1


@pytest.mark.parametrize(
    ("names", "basis"),
    [
        (["before patch", "after (PTI off)"], OrderedBy.NAMES),
        (["mitigations=off", "mitigations=on"], OrderedBy.NAMES),
        (["w/o patch", "w/ patch"], OrderedBy.NAMES),
        (["main", "my-branch"], OrderedBy.NAMES),
        (["previous", "current"], OrderedBy.NAMES),
        (["이전 버전", "새 버전"], OrderedBy.NAMES),
        (["更新前", "更新后"], OrderedBy.NAMES),
        (["未適用", "適用済み"], OrderedBy.NAMES),
        (["2017-12-30", "2018-01-04"], OrderedBy.DATES),
        (["December 2017", "Jan 2018"], OrderedBy.DATES),
        (["Linux 4.9", "4.14.11"], OrderedBy.VERSIONS),
        (["4.15-rc6", "4.15.0"], OrderedBy.VERSIONS),
        (["Windows 10 1909", "Windows 10 21H2"], OrderedBy.VERSIONS),
        (["Windows 10", "Windows 11"], OrderedBy.VERSIONS),
    ],
)
def test_names_give_the_order_either_way_round(names, basis):
    assert order_of(names)[:2] == ([0, 1], basis)
    assert order_of(names[::-1])[:2] == ([1, 0], basis)


@pytest.mark.parametrize(
    "names",
    [["B", "A"], ["Ubuntu 22.04", "Debian 12.1"], ["02/01/2018", "01/02/2018"], ["a #2", "a #1"]],
)
def test_position_is_the_last_resort_and_is_said(names):
    assert order_of(names)[:2] == ([0, 1], OrderedBy.POSITION)
    assert "position" in said(f"|test|{names[0]}|{names[1]}|\n|-|-|-|\n|boot|5 s|6 s|")


def test_a_state_after_the_after_stays_last():
    assert order_of(["before", "after", "firmware"]).places == [0, 1, 2]


def test_names_outrank_dates_with_a_warning():
    dates = [datetime(2018, 1, day, tzinfo=UTC) for day in (9, 2)]
    assert order_of(["unpatched", "patched"], dates) == ([0, 1], OrderedBy.NAMES, True)


def report(figure, hour=None):
    date = f"Benchmark Run: Tue Jan 09 2018 {hour}:00:00 - {hour}:28:00\n" if hour else ""
    copies = "2 CPUs in system; running 1 parallel copy of tests\n"
    return f"{date}{copies}Pipe Throughput   {figure}.0 lps   (10.0 s, 7 samples)\n\n"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (report(400, 12) + report(900, 10), "dates"),
        (f"패치 후\n{report(400)}패치 전\n{report(900)}", "headings"),
        (f"After it, all is slow.\nBefore, it was not.\n{report(900)}{report(400)}", "position"),
        (f"{report(900)}That was before.\n{report(400)}That was after.", "position"),
    ],
)
def test_pasted_reports_are_put_in_order_too(text, why):
    assert [run.results[0].value for run in read_paste(text).in_order] == [900, 400]
    assert why in said(text)


@pytest.mark.parametrize(
    ("title", "row", "better", "warns"),
    [
        ("higher is better", "Job (lower is better) | 5 | 6", "lower", True),
        ("낮을수록 좋음", "Job | 5 | 6", "lower", False),
        ("数値が大きいほど良い", "Job | 5 s | 6 s", "higher", True),
        ("越低越好", "Job | 5 | 6", "lower", False),
        ("", "Pipe Throughput | 5 | 6", "higher", False),
        ("", "Process Creation | 5 µs | 6 µs", "lower", False),
        ("", "Battery life | 5 h | 6 h", "higher", False),
        ("", "Job (req/s) | 5 | 6", "higher", False),
        ("", "Requests per second | 5 | 6", "higher", False),
        ("", "起動時間 | 5 | 6", "lower", False),
        ("", "Job | 5 fps | 4 fps | 20% ↓", "higher", False),
        ("", "Job | 5 fps | 4 fps | -20% | ↓", "higher", False),
    ],
)
def test_where_a_direction_comes_from(title, row, better, warns):
    text = f"{title}\nTest | Before | After | Note\n{row}"
    assert [way for way, *_figures in read(text).values()] == [better]
    assert ("Warning" in said(text)) == warns


def test_better_is_only_for_rows_that_do_not_say():
    text = "test,old,new\nboot,5 s,6 s\njob,5,6"
    with pytest.raises(InputError, match=r"Line 3: .*job.*--better"):
        read(text)
    assert read(text, better=Better.HIGHER) == {"boot": ["lower", 5, 6], "job": ["higher", 5, 6]}
    assert "Warning: lower was taken as better for “boot”" in said(text, better=Better.HIGHER)


@pytest.mark.parametrize(
    "form", ["{0}\n{2}\n\n{1}\n{3}", "{2}\n{0}\n\n{3}\n{1}"], ids=["above", "below"]
)
def test_each_table_has_its_own_title(form):
    tables = (f"test,before,after\n{name},5,6" for name in "ab")
    text = form.format("Higher is better", "Lower is better", *tables)
    assert read(text) == {"a": ["higher", 5, 6], "b": ["lower", 5, 6]}


def test_unixbench_names_are_its_tests_but_never_meet_its_reports():
    before, _after = read_paste("test,old,new\nPipe Throughput,900,400").runs
    assert (before.results[0].test, before.source) == ("pipe", "table")


def test_a_table_that_mentions_a_tool_gets_a_tables_error():
    with pytest.raises(InputError, match=r"Line 3: .*nginx"):
        read("test,old,new\nSystem Benchmarks Index Score,900,700\nnginx,5,6")


def test_a_unit_in_one_title_is_for_both():
    assert read("test,before (ms),after [KB5034441]\njob,5,6") == {"job": ["lower", 5, 6]}


def test_stored_tables_keep_their_ids():
    text = "test,before (ms),after (ms),better\nPipe Throughput,900,400,higher\nboot,5,6,lower"
    assert [run.id for run in read_paste(text).runs] == [
        "table-22e50fba3b42e4cd",
        "table-b7dd299156efe254",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Architecture:    x86_64\nByte Order:      Little Endian\nCPU(s):          4\nVendor:    X",
        "I ran it 3, maybe 4 times.\nIt was slow, and then it was not.\nThanks, 2 of us ask.",
        "Lower is better\nBoot fell to 0.83 of its speed, 17% slower",
    ],
)
def test_other_text_is_no_table(text):
    with pytest.raises(InputError, match="No results"):
        read(text)


@pytest.mark.parametrize("seed", range(150))
def test_any_arrangement_gives_the_same_figures(seed):
    pick = random.Random(seed)
    sides = pick.choice(
        [("before", "after"), ("v1.9", "v1.10"), ("패치 전", "패치 후"), ("旧", "新")]
    )
    names = pick.sample(["7-Zip", "boot", "파일 복사", "4K read", "x264"], pick.randint(2, 4))
    truth = {name: ["lower", pick.randint(1, 10**6), pick.randint(1, 10**6)] for name in names}
    forms = ["{0} ms", "{0:,}.0 ms", "{1:.4f} s", "{2}m{3:.4f}s", "{0}ms ± 2%"]

    def cell(ms):
        return pick.choice(forms).format(ms, ms / 1000, ms // 60000, ms % 60000 / 1000)

    order = pick.sample([0, 1], 2)
    grid = [["", *(sides[at] for at in order)]]
    grid += [[name, *(cell(truth[name][at + 1]) for at in order)] for name in names]
    if pick.random() < 0.3:
        grid = [list(line) for line in zip(*grid, strict=True)]
        grid[0][0] = "version"
    else:
        grid[0][0] = "test"
        changes = ["change", *(f"{pick.uniform(1, 99):.1f}%" for _name in names)]
        grid = [[*line, change] for line, change in zip(grid, changes, strict=True)]
    bar = pick.choice([" | ", "\t", ";", "    "])
    found = read("\n".join(bar.join(line) for line in grid))
    ratios = {name: (way, after / before) for name, (way, before, after) in found.items()}
    assert ratios == {n: (way, pytest.approx(b / a)) for n, (way, a, b) in truth.items()}


@pytest.mark.parametrize(
    ("title", "cell"),
    [
        ("Drop", "20"),
        ("Perf", "0.80"),
        ("whatever", "100"),
        ("p", "0.03"),
        ("Target", "450"),
        ("성능 저하", "19"),
        ("samples taken", "7"),
    ],
)
def test_only_a_state_joins_before_and_after(title, cell):
    text = f"higher is better\ntest,before,after,{title}\nread,500,400,{cell}"
    assert read(text) == {"read": ["higher", 500, 400]}
    assert f"Columns left out: “{title}”" in said(text)


def test_a_further_state_is_a_side():
    text = "test,before,after,firmware\nboot,800 ms,950 ms,1.2 s"
    assert read(text) == {"boot": ["lower", 800, 950, 1200]}


@pytest.mark.parametrize(
    "table",
    [
        "What;4.15;4.14\nboot;6;5",
        "kernel 4.15 4.14\nboot 6 5",
        "test,Win10 [19045],Win10 [19044]\nboot,6,5",
        "test,25/01/2018,13/01/2018\nboot,6,5",
        ",boot\n[after],6\n[before],5",
        "|| Test || After || Before ||\n| boot | 6 | 5 |",
        "项目，更新后，更新前\nboot，6，5",
        "Results, January 2018\n\n,A,B\nboot,5,6",
        "      before   after   remark\nboot  5        6",
        "test,before,after,severity\nboot,5,6,high",
    ],
)
def test_titles_are_told_from_figures(table):
    assert read(f"lower is better\n{table}") == {"boot": ["lower", 5, 6]}


@pytest.mark.parametrize("bar", [" ", "   ", ","])
@pytest.mark.parametrize("name", ["kernel", "test", "system"])
def test_a_test_may_have_the_name_of_a_title(name, bar):
    text = f"lower is better\n{name} 36.9 37.2\nboot 5 6".replace(" 3", f"{bar}3")
    text = text.replace("boot 5 6", bar.join(["boot", "5", "6"]))
    assert read(text) == {name: ["lower", 36.9, 37.2], "boot": ["lower", 5, 6]}


def test_figures_that_may_be_versions_are_mentioned():
    assert "Line 2 was read as figures" in said("lower is better\nZip;4.14;4.15\nboot;5;6")
    assert "kernel" in read("lower is better\nkernel;16.9;17.2\nboot;5;6")


def test_a_header_says_where_a_name_ends():
    text = "Test Before After\nGeekbench 5 1200 1100"
    assert read(text) == {"Geekbench 5": ["higher", 1200, 1100]}


@pytest.mark.parametrize(
    "table",
    [
        "Geekbench 5 1200 higher",
        "Test Before After\nRun 1 12.5 13.5",
        "Test  Before  After\nMean  4  1.38  1.35",
        "read,314,685,312,842\nwrite,147,065,137,660",
    ],
)
def test_a_figure_too_many_is_refused(table):
    with pytest.raises(InputError, match=r"Line \d: .*ambiguous"):
        read(f"higher is better\n{table}")


def test_no_row_is_dropped_in_silence():
    text = "Test,Before,After\nboot,{0},{0}\nlogin,5 s,6 s"
    assert "Line 2 is not a row" in said(text.format("slow"))
    with pytest.raises(InputError, match="Line 2: “about 5 s”"):
        read(text.format("about 5 s"))


def test_a_heading_speaks_only_of_its_own_table():
    text = "Disk (higher is better)\ntest,old,new\nread,5,4\n\nBuild\ntest,old,new\nmake,5,6"
    with pytest.raises(InputError, match=r"Line 7: .*make"):
        read(text)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("跑分 | 12000分 | 9800分", ["higher", 12000, 9800]),
        ("ビルド | 5分 | 6分", ["lower", 5, 6]),
        ("net | 100 MB/s | 400 Mbps", ["higher", 100, 50]),
        ("Battery (h:mm) | 1:30 | 80 min", ["higher", 5400, 4800]),
        ("Job (higher is worse) | 5 | 6", ["lower", 5, 6]),
    ],
)
def test_a_name_settles_a_unit(row, expected):
    assert list(read(f"Test | Before | After\n{row}").values()) == [expected]


def test_units_may_touch_their_figures_among_single_spaces():
    assert read("項目 適用前 適用後\nコピー 500MB/s 400MB/s") == {"コピー": ["higher", 500, 400]}


@pytest.mark.parametrize(("unit", "has_cost"), [("", False), (" lps", True)])
def test_unixbench_names_are_compared_as_its_tests(unit, has_cost):
    rows = f"System Call Overhead,900000{unit},300000{unit}"
    stated = read_paste(f"higher is better\ntest,old,new\n{rows}").runs
    plain = read_paste(f"test,old,new\n{rows}").runs
    assert stated[0].results[0].test == "table:system-call-overhead"
    found = compare_sides([Side(runs=stated[:1]), Side(runs=plain[1:])], Library()).main
    assert [(item.key.test, item.ratio) for item in found.items] == [
        ("syscall", pytest.approx(1 / 3))
    ]
    assert bool(found.diagnosis.everyday) == has_cost  # without a unit, they may be indexes


@pytest.mark.parametrize(
    "table",
    [
        "Test   Before   After   Ratio\nBoot            15      1.2\nx      5        6   1.2",
        "test before after better\nBoot 15 lower\nx 5 6 lower",
        "Test Before After\nread 314 685 312 842",
        'test,before,after\nbuild,50 min,"1 hour, 20 minutes"',
    ],
)
def test_a_figure_is_never_moved_or_lost(table):
    with pytest.raises(InputError, match="Line 3: "):
        read(f"lower is better\n{table}")


def test_a_row_that_fills_its_columns_is_still_read():
    text = "Test        Before  After\nRandom read 314,685 312,842\nWrite        47,065  37,660"
    assert read(text, better=Better.HIGHER)["Random read"] == ["higher", 314685, 312842]


@pytest.mark.parametrize(
    "table",
    [
        "name,a,b\nLinux 4.15,5,6\nLinux 4.14,7,8",
        "test,4.14,4.15,cost\na,7,5,29\nb,8,6,30",
        "test,old,new,pass mark\na,7,5,6\nb,8,6,6",
    ],
)
def test_versions_are_sides_and_limits_are_not(table):
    assert read(table, better=Better.HIGHER) == {"a": ["higher", 7, 5], "b": ["higher", 8, 6]}


def test_a_ratio_is_no_side_after_single_spaced_titles_of_several_words():
    text = "test Win 10 Win 11 ratio unit better\nx264 48,445.3 41,307.7 0.85 ms lower"
    assert read(text) == {"x264": ["lower", 48445.3, 41307.7]}


def test_a_side_of_negative_figures_is_refused_and_not_left_out():
    with pytest.raises(InputError, match=r"Line 2.*-5"):
        read("test,Before,After\nlatency ms,-5,7\nboot ms,-3,4")


@pytest.mark.parametrize(
    ("name", "figures"), [("os", [1.38, 1.1]), ("program", [17.09, 16.4, 16.35])]
)
def test_a_first_row_named_like_a_corner_keeps_figures_that_are_no_versions(name, figures):
    row, other = ",".join(map(str, figures)), ",".join(["500"] * len(figures))
    assert read(f"lower is better\n{name},{row}\nboot,{other}")[name] == ["lower", *figures]


def test_versions_of_a_system_still_head_their_columns():
    assert read("lower is better\nOS,10.14,10.13\nboot,25,20") == {"boot": ["lower", 20, 25]}
