import pytest
from babel.messages.catalog import Catalog

import translations
from patchtoll import i18n


def test_a_missing_or_broken_translation_is_found():
    wanted, found = Catalog(), Catalog(locale="ko")
    for text in ("Fine {count}", "Absent", "Empty", "Broken {count}"):
        wanted.add(text)
    found.add("Fine {count}", "{count} 좋음")
    found.add("Empty", "")
    found.add("Broken {count}", "{개수}")
    assert list(translations.problems(wanted, found)) == [
        "missing: 'Absent'",
        "missing: 'Empty'",
        "other fields than the English: 'Broken {count}'",
    ]


@pytest.mark.parametrize(
    ("system", "language"),
    [("ko_KR.UTF-8", "ko"), ("ja", "ja"), ("zh_SG", "zh_CN"), ("zh_TW", "en"), ("C", "en")],
)
def test_the_language_follows_the_system(monkeypatch, system, language):
    monkeypatch.setenv("LANGUAGE", system)
    i18n.set_language(None)
    assert i18n.language() == language
