"""From bytes or a web page to text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchtoll.errors import InputError
from patchtoll.importers.cleaning import page_text
from patchtoll.store.files import decode
from reading import read_pasted, read_runs

NAMES = {
    "cp949": ["압축 속도", "부팅 시간", "파일 복사 속도"],
    "cp932": ["圧縮の速度", "起動にかかる時間", "ファイルのコピー"],
    "gb18030": ["压缩速度", "启动时间", "文件复制速度"],
    "cp1251": ["Скорость сжатия", "Время загрузки", "Копирование файлов"],
}


@pytest.mark.parametrize("legacy", NAMES)
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_names_survive_each_encoding(write, legacy, encoding):
    table = "".join(f"{name},12.5,higher\r\n" for name in NAMES[legacy])
    [run] = read_runs(write("table.csv", table.encode(encoding or legacy)))
    assert [(result.name, result.value) for result in run.results] == [
        (name, 12.5) for name in NAMES[legacy]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "| 指標 | 前 | 後 |\n| query数 | 2,613 | cache依存 |\n| p99 | 190ms | 150ms |\n",
        "\x1b[32mok\x1b[0m 12\n",
        "a+AGE-b ~{ab~} 1\n",
        "x 1\n" * 100_000 + "지연 2\n",
    ],
    ids=["mixed scripts", "colours", "like a mail encoding", "late"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_an_older_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(categories=["L", "N", "P", "Zs"]), min_size=1))
def test_any_utf8_is_read_exactly(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("content", "message"),
    [(bytes(range(256)) * 8, "not text"), (b"PK\x03\x04", "a spreadsheet")],
    ids=["noise", "zip"],
)
def test_what_is_not_text_is_refused(write, content, message):
    with pytest.raises(InputError, match=f"results.csv: It is {message}"):
        read_runs(write("results.csv", content))


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td>R&amp;D build</td><td>37.62</td><td>lower</td></tr>",
        "<TR>\n <TD title='a > b'><b>R&#38;D</b>\n   build</TD>\n <TD>37.62</TD><TD>lower</TR>",
        "<tr><td>R&D build<!-- <td>99</td> --></td><td>37.62<td>lower",
        "<script>x = '<tr><td>a</td><td>1</td>'</script><tr><td>R&D build<td>37.62<td>lower",
    ],
)
def test_a_table_is_read_as_a_browser_shows_it(row):
    [run] = read_pasted(f"<style>td {{ width: 10px }}</style><table>{row}</table>")
    assert [(each.name, each.value, each.better) for each in run.results] == [
        ("R&D build", 37.62, "lower")
    ]


def test_a_self_closed_break_ends_a_line():
    assert page_text("<p>a 1<br/>b 2</p>").split("\n")[-3:-1] == ["a 1", "b 2"]


def test_preformatted_text_keeps_its_columns_even_in_a_cell():
    assert "a   1\nb <= 2" in page_text("<table><tr><td><pre>a   1\nb <= 2</pre></td></tr></table>")


PIECES = ["<", ">", "</", "<td>", "</td>", "<tr>", "<![x", "<!--", "&#", "9" * 5000, ";", '"', "a"]


@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_page_gives_text_or_a_message(pieces):
    try:
        assert "<td>" not in page_text("".join(pieces))
    except InputError as error:
        assert "HTML is damaged" in str(error)
