"""Whatever is opened, dropped or pasted: our own files, a report, or a saved system output."""

import os
import platform
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import msgspec

from patchtoll.detect.saved import read_saved_output
from patchtoll.errors import InputError
from patchtoll.i18n import _, join_sentences
from patchtoll.importers.draft import NO_CHOICES, Choices, TableReading, nested_too_deeply
from patchtoll.model.comparison import Side
from patchtoll.model.conditions import BusyProgram
from patchtoll.model.run import FORMAT, Kind, Run
from patchtoll.model.system import System
from patchtoll.store.files import SIZE_LIMIT_BYTES, decode, read_bytes, with_unix_line_ends
from patchtoll.store.run_file import damaged, decode_run, encode_run
from patchtoll.store.runs import RunStore

_START = re.compile(r'^[ \t]*+(?:\[\s*+[{\]]|\{\s*+")', re.MULTILINE)
_FORMAT_FIELD = re.compile(r'"format"\s*+:')
_DEEP = re.compile(r'(?:\s*+(?:\[|\{\s*+"[^"]{0,100}+"\s*+:)){100}')
_NOT_FINITE = re.compile(r"[:,\[] ?-?(?:NaN|Infinity)\b")

_SUFFIX = re.compile(r"\.[A-Za-z]{1,9}$")  # not the end of a name such as kernel-4.14
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # a clipboard can hold these, but no file
_NOT_TEXT = (b"PK\x03\x04", b"\x1f\x8b", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, slots=True, kw_only=True)
class Contents:
    """What a file holds."""

    runs: tuple[Run, ...]
    originals: dict[str, bytes] = field(default_factory=dict)  # by id, with unknown fields
    sides: tuple[Side, ...] = ()  # a support file's
    notes: tuple[str, ...] = ()  # on how it was read
    table: TableReading | None = None
    ordered: tuple[Run, ...] = ()  # where a text has several runs: the earliest first
    order: str = ""  # says what decided that
    are_states: bool = False  # the text names its runs as before and after
    new_count: int = 0  # once imported: the others were stored already

    @property
    def in_order(self) -> tuple[Run, ...]:
        return self.ordered or self.runs

    @property
    def reading(self) -> list[str]:
        """One line on how it was read, and then the notes."""
        line = join_sentences(filter(None, (self.table.summary if self.table else "", self.order)))
        return [line, *self.notes] if line else list(self.notes)


@dataclass(frozen=True)
class _SupportSide:
    runs: Annotated[list[msgspec.Raw], msgspec.Meta(min_length=1)]
    name: str | None = None
    programs: tuple[BusyProgram, ...] = ()
    culprits: dict[str, str] = field(default_factory=dict)


def read_own(text: str) -> Contents | None:
    """None for what is another program's. Words or a code fence may surround the JSON."""
    if _DEEP.match(text):
        raise nested_too_deeply()
    start = _START.search(text)
    if not start or not (_FORMAT_FIELD.search(text) or text.strip() == "[]"):
        return None
    if '"fio version"' in text and '"machine"' not in text:
        return None
    end = max(text.rfind("}"), text.rfind("]")) + 1
    try:
        return _read_json(text[start.start() : end].encode("utf-8", "replace"))
    except RecursionError:
        raise nested_too_deeply() from None
    except (ValueError, msgspec.MsgspecError) as error:
        cause = _("a figure is not finite") if _NOT_FINITE.search(text) else error
        raise damaged(cause) from None


def _read_json(content: bytes) -> Contents | None:
    document = msgspec.json.decode(content, type=dict[str, msgspec.Raw] | list[msgspec.Raw])
    if isinstance(document, list):
        if not document:
            raise InputError(_("It is an empty list, with no runs."))
        ours = isinstance(first := msgspec.json.decode(document[0]), dict) and "format" in first
        return _read_runs([bytes(raw) for raw in document]) if ours else None
    if "format" not in document:
        return None
    if "support" in document and msgspec.json.decode(document["format"], type=int) <= FORMAT:
        return _read_support(document.get("sides", msgspec.Raw(b"null")))
    return _read_runs([content])  # which also words the refusal of a newer format


def _read_runs(documents: list[bytes]) -> Contents:
    runs: dict[str, Run] = {}
    originals = {}
    for document in documents:
        run = decode_run(document)
        if not run.results:
            raise InputError(_("The run {id} holds no results.").format(id=run.id))
        if runs.setdefault(run.id, run).results != run.results:
            raise InputError(_("It holds two different runs with the id {id}.").format(id=run.id))
        originals[run.id] = document
    return Contents(runs=tuple(runs.values()), originals=originals)


def _read_support(raw: msgspec.Raw) -> Contents:
    sides = msgspec.json.decode(raw, type=Annotated[list[_SupportSide], msgspec.Meta(min_length=1)])
    return replace(
        _read_runs([bytes(run) for side in sides for run in side.runs]),
        sides=tuple(
            Side(
                runs=_read_runs([bytes(run) for run in side.runs]).runs,
                name=side.name,
                programs=side.programs,
                culprits=side.culprits,
            )
            for side in sides
        ),
    )


def import_file(path: Path, choices: Choices = NO_CHOICES) -> Contents:
    contents = read_file(path, choices)
    with _naming(path):
        return store_contents(contents)


def read_file(path: Path, choices: Choices = NO_CHOICES) -> Contents:
    content = read_bytes(path)
    with _naming(path):
        if content.startswith(_NOT_TEXT):
            raise InputError(
                _("It is a spreadsheet, archive, PDF or picture. Save the figures as text or CSV.")
            )
        return _read_text(decode(content), _SUFFIX.sub("", path.name), choices)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(_("{file}: {cause}").format(file=path.name, cause=error)) from None


def read_paste(text: str, choices: Choices = NO_CHOICES) -> Contents:
    if len(text) > SIZE_LIMIT_BYTES:
        raise InputError(_("The pasted text is over 20 MB, which is more than any report."))
    return _read_text(_HALF_CHARACTER.sub("\ufffd", with_unix_line_ends(text)), None, choices)


def _read_text(text: str, file_name: str | None, choices: Choices) -> Contents:
    if own := read_own(text):
        return own
    # Their patterns are slow to compile.
    from patchtoll.importers import headings
    from patchtoll.importers.formats import fit_label, read_drafts, runs_of
    from patchtoll.importers.order import OrderedBy, order_of_runs, order_text
    from patchtoll.importers.reports import left_out

    drafts = read_drafts(text, choices)
    label = fit_label(file_name, text, _private_names()) if file_name else None
    notes = sorted({note for draft in drafts for note in draft.notes})
    runs = tuple(runs_of(drafts, label))
    parts = [] if drafts[0].table else headings.named_parts(text, read_drafts)
    notes += map(left_out, headings.sides_without_runs(parts))
    contents = Contents(runs=runs, notes=tuple(notes), table=drafts[0].table)
    if len(runs) < 2:
        return contents
    order = order_of_runs(runs, headings.for_each_run(parts, len(runs)))
    if order.basis is OrderedBy.POSITION and not contents.table:
        order = order_of_runs(runs, headings.dates_or_versions(text, read_drafts, len(runs)))
    return replace(
        contents,
        ordered=tuple(runs[place] for place in order.places),
        order=order_text(runs, order),
        are_states=order.basis is OrderedBy.NAMES,
    )


def what_imports_lack(runs: Iterable[Run]) -> list[str]:
    lacks = _(
        "An import lacks protection state and samples, so comparing it gives wide ranges "
        "and cannot blame a protection."
    )
    imported = (result for run in runs if run.kind is Kind.IMPORT for result in run.results)
    return [] if all(result.samples for result in imported) else [lacks]


def _private_names() -> list[str]:
    return [platform.node(), os.environ.get("USER", ""), os.environ.get("USERNAME", "")]


def store_contents(contents: Contents) -> Contents:
    store = RunStore()
    files = [(run, contents.originals.get(run.id) or encode_run(run)) for run in contents.runs]
    if any(len(content) > SIZE_LIMIT_BYTES for _run, content in files):
        raise InputError(_("Its run would be over 20 MB once stored. Split it."))
    for _run, content in files:
        decode_run(content)  # what could not be opened again must not be stored
    new_count = sum(store.save(run, content) for run, content in files)
    for side in contents.sides:  # the names that its sender chose to include
        if (side.programs or side.culprits) and not store.load_notes([side.latest.id])[0]:
            store.update_notes(side.latest.id, programs=side.programs, culprits=side.culprits)
    return replace(contents, new_count=new_count)


def system_from_text_or_run(text: str) -> System:
    """A run file or a support file gives the system of its last run."""
    contents = read_own(text)
    return contents.runs[-1].system if contents else read_saved_output(text)


def system_from_file(path: Path, read: Callable[[str], System] = read_saved_output) -> System:
    content = read_bytes(path)
    with _naming(path):
        return read(decode(content))
