"""What the params of a result are called."""

from patchtoll.i18n import N_, _, ngettext
from patchtoll.model.run import Param

PARAM_TITLES = {
    "depth": N_("Requests at once"),
    "request_bytes": N_("Request size"),
    "working_set_bytes": N_("Memory in use"),
    "read_percent": N_("Share of reads"),
    "clients": N_("Clients"),
}


def param_text(name: str, value: Param) -> str:
    """A param that another tool or a later version wrote is shown as it is."""
    if name == "command_id":
        return f"#{value}"
    if type(value) is int and 0 <= value < 2**63:
        if name == "depth":
            return _("{count} at once").format(count=value)
        if name == "clients":
            return ngettext("{count} client", "{count} clients", value).format(count=value)
        if name == "read_percent":
            return _("{percent}% reads").format(percent=value)
        if name in ("request_bytes", "working_set_bytes"):
            return _binary_size(value)
    return f"{name} {value}"


def _binary_size(size_bytes: int) -> str:
    for unit, scale in (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10)):
        if size_bytes >= scale and size_bytes % scale == 0:
            return f"{size_bytes // scale} {unit}"
    return f"{size_bytes} B"
