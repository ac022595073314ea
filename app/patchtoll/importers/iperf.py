"""iperf 2 and 3: the text of a client or a server, and what `iperf3 --json` prints."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from patchtoll.importers.draft import Draft
from patchtoll.importers.numbers import NUMBER, from_timestamp, in_bytes
from patchtoll.importers.reports import (
    UNSHOWN,
    Settings,
    as_runs,
    decimal,
    empty_section,
    figure,
    json_documents,
    peer_settings,
    read_lines,
)
from patchtoll.model.run import Result

ROW = r"Bytes\s{1,9}\S{1,20} [KMGT]?(?:bits|Bytes)/sec"
SIGN = rf"{ROW}|Connecting to host \S{{1,99}}, port|Client connecting to |iperf3: error"
JSON_SIGN = r'"version":\s{0,9}"iperf |"num_streams":\s{0,9}\d{1,6},\s{0,20}"(?:blksize|omit)"'

_TRANSFER = re.compile(
    r"(?:\[ ?(?P<stream>\*? ?\d{1,6}|SUM)(?:-\d+)?\](?:\[(?P<way>[TR]X)-[CS]\])? )?"
    r"(?<![\d.])(?P<start>\d{1,6}[.,]\d{1,6}) ?- ?(?P<end>\d{1,6}[.,]\d{1,6}) sec \S+ \w?Bytes "
    rf"(?P<rate>{NUMBER}) (?P<prefix>[KMGT]?)(?P<unit>bits|Bytes)/sec(?P<rest>.*)"
)
_OPENING = re.compile(r"(Connecting to host|Client connecting to|Accepted connection from) (\S+),")
_CONNECTED = re.compile(r"(\d{1,6})\] local \S+ port (\d{1,5}) connected (?:to|with) (\S+)")
_COMMAND = re.compile(r"\biperf[23]?(?:\.exe)?(?= )(?=.* (?:-c|--client)).*")
_OPTION = re.compile(r" --?(l|len|length|w|window|M|set-mss|b|bitrate|bandwidth)[ =]?(\d\S{0,12})")
_SIZE_OPTIONS = {"l": "block_bytes", "w": "window_bytes", "M": "mss_bytes", "s": "mss_bytes"}
_OF_THE_COMMAND = ("zero_copy", "limit", *_SIZE_OPTIONS.values())
_USUAL_BLOCK_BYTES = 128 * 1024


def _throughput(mbits: float, udp: bool, settings: Settings, version: int = 3) -> Result:
    """Spelled alike whether text or JSON gave it."""
    if settings.get("block_bytes") == _USUAL_BLOCK_BYTES:
        settings = settings | {"block_bytes": None}
    return figure(
        "iperf", "UDP" if udp else "TCP", round(mbits, 6), "Mbit/s", settings, workload=version
    )


def _limit_text(mbits: float) -> str:
    """To two digits, since a sender only comes near the rate that it is given."""
    return f"{float(f'{mbits:.2g}'):g} Mbit/s" if mbits else "none"


class _Total(NamedTuple):
    end: str
    mbits: float
    stated: bool  # to be a sender's or a receiver's, as iperf 3's totals are


@dataclass
class _Test:
    settings: Settings = field(default_factory=dict)
    host: str = ""
    udp: bool = False
    reverse: bool = False
    on_server: bool = False
    version_3: bool = False
    connected: bool = False
    has_rows: bool = False
    lost_share: float = 0
    limit_mbits: float = 0
    incoming: set[str] = field(default_factory=set)
    # By direction, then stream, then "sender", "receiver" or "" where the row does not say.
    totals: dict[bool, dict[str, dict[str, _Total]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(dict))
    )


def read(text: str) -> Iterator[Draft]:
    if re.search(JSON_SIGN, text):  # which may quote the server's text
        return iter(())
    return read_lines(text, _TextReader().drafts)


class _TextReader:
    def __init__(self) -> None:
        self._test = _Test()
        self._listening_on = ""

    def drafts(self, lines: Iterator[str]) -> Iterator[Draft]:
        for line in lines:
            if "/sec" in line and (row := _TRANSFER.search(line)):
                yield from self._row(row)
            elif command := _COMMAND.search(line):
                yield from self._finish()
                self._command(command[0])
            elif opening := _OPENING.search(line):
                yield from self._finish() if self._test.host or self._test.has_rows else ()
                self._test.host, self._test.version_3 = opening[2], "Client" not in opening[1]
                self._test.on_server = "Accepted" in opening[1]
            elif connected := _CONNECTED.search(line):
                yield from self._finish() if self._test.has_rows else ()
                self._connection(*connected.groups())
                self._test.reverse |= "(reverse)" in line
            else:
                self._remark(line)
        yield from self._finish()

    def _command(self, command: str) -> None:
        self._test.reverse = bool(re.search(r" (?:-R|--reverse)\b", command))
        self._test.settings["zero_copy"] = bool(re.search(r" (?:-Z|--zerocopy)\b", command))
        for option, amount in _OPTION.findall(command):
            if not (size := re.match(r"(\d+(?:\.\d+)?)([kmg]?)", amount.lower())):
                continue
            if option[0] == "b":
                scale = 1000 ** " kmg".index(size[2] or " ")
                self._test.limit_mbits = float(size[1]) * scale / 1e6
                self._test.settings["limit"] = _limit_text(self._test.limit_mbits)
            else:
                name = _SIZE_OPTIONS[option[0]]
                self._test.settings[name] = round(in_bytes(float(size[1]), size[2]))

    def _connection(self, stream: str, port: str, host: str) -> None:
        test, accepted = self._test, port == self._listening_on
        test.on_server |= accepted and not test.host
        test.connected, test.host = True, test.host or host
        if accepted and not test.on_server:  # a client that tests both ways listens too
            test.incoming.add(stream)

    def _remark(self, line: str) -> None:
        if listening := re.search(r"listening on \w+ port (\d+)", line):
            self._listening_on = listening[1]
        elif block := re.search(r"(\d{1,9}) byte blocks", line):
            self._test.settings["block_bytes"] = int(block[1])
        self._test.reverse |= "Reverse mode" in line
        self._test.version_3 |= "Bitrate" in line or " Retr" in line
        self._test.udp |= "datagrams" in line.lower() and not self._test.has_rows

    def _row(self, row: re.Match[str]) -> Iterator[Draft]:
        stream, rest = (row["stream"] or "1").lstrip("* "), row["rest"]
        back = row["way"] == "RX" or "*" in (row["stream"] or "") or stream in self._test.incoming
        counts_losses = " ms " in rest and "%" in rest
        stated = re.search("sender|receiver", rest)
        role = stated[0] if stated else "receiver" if counts_losses else ""
        if decimal(row["start"]):  # an interval, which shows that the row from 0 was one too
            roles = self._test.totals[back][stream]
            if role in roles and roles[role].end == row["start"]:
                del roles[role]
            return
        roles = self._test.totals[back][stream]
        repeated = role in roles and (roles[role].stated or not self._test.connected)
        if repeated or (not role and any(roles)):
            yield from self._finish()
        rate = decimal(row["rate"])
        if row["unit"] == "Bytes":
            bits = 8 * in_bytes(rate, row["prefix"])
        else:
            bits = rate * 1000 ** " KMGT".index(row["prefix"] or " ")
        test = self._test
        test.has_rows, test.udp = True, test.udp or counts_losses
        test.version_3 |= bool(stated)
        if lost := re.search(r"\((\d\d?(?:\.\d+)?)%\)", rest):
            test.lost_share = float(lost[1]) / 100
        test.settings["both_ways"] = bool(row["way"])
        if role or not test.version_3:
            test.totals[back][stream][role] = _Total(row["end"], bits / 1e6, bool(stated))

    def _finish(self) -> Iterator[Draft]:
        test, self._test = self._test, _Test()
        draft = Draft(source="iperf")
        if draft.add(_results(test, draft.notes)).results:
            yield draft
        elif test.host or test.has_rows:
            yield empty_section("iperf", "iperf")


def _results(test: _Test, notes: set[str]) -> Iterator[Result]:
    ways = {
        back: {stream: roles for stream, roles in streams.items() if roles and stream != "SUM"}
        for back, streams in test.totals.items()
    }
    sums = {back: roles for back, each in test.totals.items() if (roles := each.get("SUM"))}
    ways = {back: each for back, each in ways.items() if each} or {back: {} for back in sums}
    labelled = test.settings.get("both_ways")
    for way, streams in ways.items():
        # iperf 2 prints one sum, even of both directions.
        total = sums.get(way) if labelled else sums.get(False) if len(ways) == 1 else None
        if not total and len(streams) != 1:
            continue
        roles = total or next(iter(streams.values()))
        mbits = _arrived(roles)
        all_listed = math.isclose(sum(map(_arrived, streams.values())), mbits, rel_tol=0.1)
        sent = roles.get("sender") or roles.get("")
        back = bool(sent and sent.mbits) if test.on_server and test.version_3 else way
        settings: Settings = {
            "streams": len(streams) if all_listed else None,
            "parallel": not all_listed,
            "reverse": back or test.reverse,
            "at_server": test.on_server,
            **peer_settings(test.host, notes),
            **test.settings,
            "both_ways": labelled or len(ways) > 1,
        }
        if test.udp:  # it sends at the rate that it is told, which the text shows only so
            offered = (sent and sent.mbits) or mbits / max(1 - test.lost_share, 0.001)
            if "limit" not in settings or (not test.version_3 and offered > test.limit_mbits > 0):
                settings["limit"] = _limit_text(offered)  # iperf 2's “20M” may be 21 Mbit/s
            settings.setdefault("block_bytes", UNSHOWN)  # it follows the path's, as JSON shows
        if "zero_copy" not in settings:  # there was no command line
            settings |= {name: UNSHOWN for name in _OF_THE_COMMAND if name not in settings}
        yield _throughput(mbits, test.udp, settings, 3 if test.version_3 else 2)


def _arrived(roles: dict[str, _Total]) -> float:
    """A server, or a client that was interrupted, prints 0 for the other end."""
    rates = (roles[role].mbits for role in ("receiver", "sender", "") if role in roles)
    return next(filter(None, rates), 0)


class _Plan(msgspec.Struct, frozen=True):
    protocol: str = "TCP"
    num_streams: int = 1
    blksize: int = 0
    reverse: int = 0
    target_bitrate: float | None = None


class _Start(msgspec.Struct):
    version: str = ""
    test_start: _Plan = _Plan()
    sock_bufsize: int = 0
    timestamp: dict[str, str | float] = {}
    connecting_to: dict[str, str | int] = {}
    accepted_connection: dict[str, str | int] = {}


class _Sum(msgspec.Struct, frozen=True):
    bits_per_second: float = 0
    lost_percent: float | None = None


class _End(msgspec.Struct, frozen=True):
    sum: _Sum = _Sum()
    sum_sent: _Sum = _Sum()
    sum_received: _Sum = _Sum()
    sum_received_bidir_reverse: _Sum | None = None


class _Output(msgspec.Struct):
    start: _Start
    end: _End = _End()
    error: str = ""


def read_json(text: str) -> Iterator[Draft]:
    return as_runs(map(_json_draft, json_documents(text, "start", _Output, "iperf")))


def _json_draft(output: _Output) -> Draft:
    start, end, plan = output.start, output.end, output.start.test_start
    sent = end.sum_sent.bits_per_second or end.sum.bits_per_second
    bits = end.sum_received.bits_per_second or sent * (1 - (end.sum.lost_percent or 0) / 100)
    if output.error or not bits:
        return empty_section("iperf", f"iperf {output.error}")
    udp, back = plan.protocol == "UDP", end.sum_received_bidir_reverse
    limit = sent if udp and plan.target_bitrate is None else plan.target_bitrate or 0
    host = (start.connecting_to or start.accepted_connection).get("host", "")
    notes: set[str] = set()
    settings: Settings = {
        "streams": plan.num_streams,
        "reverse": bool(plan.reverse),
        "at_server": bool(start.accepted_connection),
        **peer_settings(str(host), notes),
        "both_ways": back is not None,
        "block_bytes": plan.blksize,
        "window_bytes": start.sock_bufsize,
        "limit": _limit_text(limit / 1e6) if udp or limit else None,
    }
    results = [_throughput(bits / 1e6, udp, settings)]
    if back:
        results.append(_throughput(back.bits_per_second / 1e6, udp, settings | {"reverse": True}))
    seconds, version = start.timestamp.get("timesecs"), re.search(r"\d[\d.]{0,9}", start.version)
    started = from_timestamp(seconds) if isinstance(seconds, float) else None
    return Draft(
        source="iperf", version=version[0] if version else None, started=started, notes=notes
    ).add(results)
