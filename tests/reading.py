"""The runs in a report, without storing them."""

from patchtoll.services.importing import read_file, read_paste


def read_runs(path):
    return list(read_file(path).runs)


def read_pasted(text):
    return list(read_paste(text).runs)
