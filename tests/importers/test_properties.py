import csv
import io
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from factories import make_run
from patchtoll.errors import InputError
from patchtoll.store.run_file import decode_run, encode_run
from reading import read_pasted

PIECES = ["", "0", "-1", "nan", "1e999", "9" * 50, "1e-40", "1,234", "..", "\n", '"', "<", "{", "٣"]
edits = st.lists(
    st.tuples(st.integers(0, 10**6), st.sampled_from(PIECES) | st.text(max_size=3)), max_size=5
)
names = st.text("abcé한 ,;\"'", min_size=1, max_size=8).map(lambda name: f"t{name}x")
rows = st.tuples(names, st.integers(1, 10**9), st.sampled_from(["higher", "lower"]))


@settings(max_examples=150)
@given(st.data(), edits)
def test_a_damaged_report_is_refused_or_gives_runs_that_can_be_stored(reports, data, changes):
    texts = [*reports.values(), encode_run(make_run()).decode()]
    words = re.findall(r"[\w.]+|\W", data.draw(st.sampled_from(texts)))
    for position, piece in changes:
        words[position % len(words)] = piece
    try:
        runs = read_pasted("".join(words))
    except InputError:
        return
    assert [decode_run(encode_run(run)) for run in runs] == runs
    assert len({run.id for run in runs}) == len(runs) > 0


@given(
    st.lists(rows, min_size=1, max_size=6, unique_by=lambda row: " ".join(row[0].split())),
    st.sampled_from([(",", "."), (",", ","), (";", ","), ("\t", "."), ("\t", ",")]),
    st.booleans(),
    st.booleans(),
)
def test_a_table_reads_back_however_a_spreadsheet_saves_it(table, style, grouped, header):
    delimiter, mark = style
    marks = str.maketrans(".,", ".," if mark == "." else ",.")
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=delimiter)
    writer.writerows([("name", "value", "better")] * header)
    for name, cents, better in table:
        number = format(cents / 100, ",.2f" if grouped else ".2f").translate(marks)
        writer.writerow((name, number, better))
    (run,) = read_pasted(saved.getvalue())
    assert [(r.name, r.value, r.better) for r in run.results] == [
        (" ".join(name.split()), cents / 100, better) for name, cents, better in table
    ]
