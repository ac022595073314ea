"""Reading what PatchToll wrote: a run file, an array of runs, or a support file."""

import re
from dataclasses import dataclass, field, replace
from typing import Annotated

import msgspec

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.importers.draft import nested_too_deeply
from patchtoll.model.comparison import Side
from patchtoll.model.conditions import BusyProgram
from patchtoll.model.run import FORMAT, Run
from patchtoll.store.run_file import damaged, decode_run

_START = re.compile(r'^[ \t]*+(?:\[\s*+[{\]]|\{\s*+")', re.MULTILINE)
_FORMAT_FIELD = re.compile(r'"format"\s*+:')
_DEEP = re.compile(r'(?:\s*+(?:\[|\{\s*+"[^"]{0,100}+"\s*+:)){100}')
_NOT_FINITE = re.compile(r"[:,\[] ?-?(?:NaN|Infinity)\b")


@dataclass(frozen=True, slots=True, kw_only=True)
class Contents:
    """What a file holds."""

    runs: tuple[Run, ...]
    originals: dict[str, bytes] = field(default_factory=dict)  # by id, with unknown fields
    sides: tuple[Side, ...] = ()  # a support file's
    notes: tuple[str, ...] = ()
    new_count: int = 0  # once imported: the others were stored already


@dataclass(frozen=True)
class _SupportSide:
    runs: Annotated[list[msgspec.Raw], msgspec.Meta(min_length=1)]
    name: str | None = None
    programs: tuple[BusyProgram, ...] = ()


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
    if "support" in document and _is_known_format(document["format"]):
        return _read_support(document.get("sides", msgspec.Raw(b"null")))
    return _read_runs([content])  # which also words the refusal of a newer format


def _is_known_format(raw: msgspec.Raw) -> bool:
    return msgspec.json.decode(raw, type=int) <= FORMAT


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
            )
            for side in sides
        ),
    )
