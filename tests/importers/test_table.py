import pytest

from patchtoll.errors import InputError
from reading import read_pasted

EXPECTED = [("C-Ray", 37.62, "lower"), ("Copy 1024", 314685.5, "higher")]


def figures(run):
    return [(result.name, result.value, result.better) for result in run.results]


@pytest.mark.parametrize(
    "text",
    [
        "C-Ray,37.62,lower\nCopy 1024,314685.5,higher",
        "C-Ray\t37.62\tLower is better\nCopy 1024\t314,685.5\tHIB",
        "C-Ray;37,62;lower\nCopy 1024;314.685,5;higher",
        "C-Ray;37,62;↓\nCopy 1024;314\u202f685,5;↑",
        '"C-Ray","37,62","lower"\n"Copy 1024","314685,5","higher"',
        "C-Ray 37.62 lower\nCopy 1024 314685.5 higher",
        "Results of 2018\nC-Ray 37.62 s lower is better\nCopy 1024 314685.5 KB/s higher is better",
        "C-Ray       37.62   lower\nCopy 1024   314 685.5   higher",
        "C-Ray   37.62 lower\nCopy 1024   314685.5   higher",
        "|Test|Score|Better|\n|-|-:|-|\n|**C-Ray**|37.62 s|lower|\n|Copy 1024|314685.5|higher|",
        "sysbench 1.0 and more\n\nname,value,better\nC-Ray,37.62,lower\n,,\n"
        "Copy 1024,314685.5,higher\nTotal,314723.12,\nFrom an article",
        "#,better,value,name,year\n1,lower,37.62,C-Ray,2018\n2,higher,314685.5,Copy 1024,2018",
        "name,value,higher is better\nC-Ray,37.62,no\nCopy 1024,314685.5,yes",
        "name,value,higher_is_better\nC-Ray,37.62,0\nCopy 1024,314685.5,1",
        "<table><tr><td>C-Ray</td><td>37.62</td><td>lower</td></tr>\n"
        "<tr>\n<td>Copy 1024</td>\n<td>314685.5</td>\n<td>higher</td></tr></table>",
    ],
)
def test_ways_to_type_one_table(text):
    (run,) = read_pasted(text)
    assert figures(run) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "test,4.14,4.15,change,better\nC-Ray,20.5,41,+100%,lower",
        "test 4.14 4.15 better\nC-Ray 20.5 41 lower",
        "Seconds, lower is better\n\n\t4.14\t4.15\nC-Ray\t20.5\t41",
    ],
)
def test_each_column_is_a_run_named_by_its_title(text):
    runs = read_pasted(text)
    assert [(run.label, figures(run)) for run in runs] == [
        ("4.14", [("C-Ray", 20.5, "lower")]),
        ("4.15", [("C-Ray", 41, "lower")]),
    ]


def test_equal_columns_stay_two_runs():
    before, after = read_pasted("name,before,after,better\nC-Ray,5,5,lower")
    assert before.id != after.id


@pytest.mark.parametrize(
    "name", ["<b>", "<br>", "=1+1", "a|b", "업데이트 후", "Pipe Throughput", "Up"]
)
def test_a_name_stays_its_text(name):
    (run,) = read_pasted(f"{name},5,lower\nother,6,higher")
    assert figures(run)[0] == (name, 5, "lower")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a;1.234;higher\nb;2,5;higher", 1234),
        ("a;1,234;higher\nb;2,5;higher", 1.234),
        ("a\t1,234\thigher\nb\t2.5\thigher", 1234),
        ("a\t1,234\thigher\nb\t1,000,000\thigher", 1234),
        ("a,1.234,higher", 1.234),
        ("a;0,234;higher", 0.234),
        ("a;1.2E+3;higher", 1200),
    ],
)
def test_other_cells_settle_a_separator(text, value):
    assert read_pasted(text)[0].results[0].value == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;1.234;higher", "Line 1: 1.234 is ambiguous"),
        ("a;5;lower\nb;1,234;higher", "Line 2: 1,234 is ambiguous"),
        ("a 5 lower\nb 314 685 higher", "Line 2: It is ambiguous"),
        ("a 5.5 6.5 lower\nb 7.5 higher", "Line 1: It is ambiguous"),
        ("a,5,lower\nb,6,lower\nc,37,62,lower", "Line 3: .*ambiguous"),
        ("name,value,better\na,37,62,lower\nb,1,5,lower", "Line 2: .*ambiguous"),
        ("a,5,hihger\nb,6,lower", "Line 1: Say whether"),
        ("a 5 hihger\nb 6 lower", "Line 1: A row needs"),
        ("name,value\na,5", "Line 2: Say whether"),
        ("a,5,lower\nb,six,lower", "Line 2: “six” is not a number"),
        ("a,five,lower\nb,6,lower", "Line 1: “five” is not a number"),
        ("a,1.2.3,lower", "not a number"),
        ("a,5,lower\nA,6,lower", "Line 2: “A” appears twice"),
        ("a,5,lower\n,6,lower", "has no name"),
        ("Some prose.\n" * 40 + "It scored 10 higher", "No results"),
        ("a,0,lower", "Every figure in it is 0"),
    ],
)
def test_a_doubtful_table_is_refused_by_line(text, message):
    with pytest.raises(InputError, match=message):
        read_pasted(text)
