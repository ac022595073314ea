import json


def test_a_dash_prints_the_summary(cli):
    status, out, _err = cli("export", "example:macbook-2018", "-o", "-")
    assert status == 0
    assert out.startswith("Slower at talking to the operating system")


def test_an_import_that_reads_nothing_still_prints_a_document(cli, tmp_path):
    status, out, err = cli("import", tmp_path / "a.txt", tmp_path / "b.txt", "--json")
    assert status == 2
    assert "b.txt" in json.loads(out)["error"]["message"]
    assert "a.txt" in err
