"""Keeps resources/translations/ in step with the code.

python installer/translations.py update    add new strings to each .po file, drop unused ones
python installer/translations.py check     fail on a missing or broken translation
python installer/translations.py compile   write the .mo files that the app reads
"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages import mofile, pofile
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "resources/translations"
LANGUAGES = sorted(file.parts[-3] for file in FOLDER.glob("*/LC_MESSAGES/*.po"))


def po_path(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES/patchtoll.po"


def read_catalog(language: str) -> Catalog:
    with po_path(language).open("rb") as file:
        return pofile.read_po(file, locale=language, abort_invalid=True)


def template() -> Catalog:
    """Every string that a user can read."""
    from patchtoll.catalogue.flaws import known_flaws

    catalog = Catalog()
    methods = [("app/**.py", "python"), ("resources/templates/*.html", "jinja2.ext:babel_extract")]
    for file, _line, text, _comments, context in extract_from_dir(
        ROOT, methods, keywords=DEFAULT_KEYWORDS | {"counted": (1, 2)}
    ):
        if text:
            catalog.add(text, locations=[(Path(file).as_posix(), 0)], context=context)
    for text in (text for flaw in known_flaws().values() for text in (flaw.name, flaw.slows)):
        catalog.add(text, locations=[("resources/flaws.toml", 0)])
    for path in sorted((ROOT / "resources/examples").glob("*.toml")):
        study = tomllib.loads(path.read_text("utf-8"))
        for text in (study["credit"], *(state["label"] for state in study["states"])):
            catalog.add(text, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    for message in catalog:
        message.flags.discard("python-format")  # "9% would" is no format
    return catalog


def _fields(text: str) -> set[str]:
    try:
        return {field for _text, field, _spec, _conversion in Formatter().parse(text) if field}
    except ValueError:
        return {"unbalanced braces"}


def _last(text: str | tuple[str, ...] | list[str] | None) -> str:
    """These languages have one form, which stands for the English plural."""
    return text if isinstance(text, str) else (text[-1] if text else "")


def problems(wanted: Catalog, found: Catalog) -> Iterator[str]:
    for message in wanted:
        if not message.id:
            continue
        translated = found.get(message.id, message.context)
        if translated is None or translated.fuzzy or not _last(translated.string):
            yield f"missing: {message.id!r}"
        elif _fields(_last(translated.string)) != _fields(_last(message.id)):
            yield f"other fields than the English: {message.id!r}"


def update() -> None:
    wanted = template()
    for language in LANGUAGES:
        catalog = read_catalog(language)
        catalog.update(wanted, no_fuzzy_matching=True, update_creation_date=False)
        write_catalog(language, catalog)


def write_catalog(language: str, catalog: Catalog) -> None:
    message: Message
    for message in catalog:
        message.flags.clear()
    with po_path(language).open("wb") as file:
        pofile.write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)


def compile_all() -> None:
    for language in LANGUAGES:
        with po_path(language).with_suffix(".mo").open("wb") as file:
            mofile.write_mo(file, read_catalog(language))


def check() -> None:
    wanted = template()
    found = [
        f"{code}: {each}" for code in LANGUAGES for each in problems(wanted, read_catalog(code))
    ]
    if found:
        sys.exit("\n".join(found))
    print(f"{len(wanted)} strings are translated into {', '.join(LANGUAGES)}")


if __name__ == "__main__":
    actions = {"update": update, "check": check, "compile": compile_all}
    if len(sys.argv) != 2 or sys.argv[1] not in actions:
        sys.exit(__doc__)
    actions[sys.argv[1]]()
