"""The colours that the window and the picture cards share. Text pairs meet WCAG AA."""

from dataclasses import dataclass
from math import log2

from patchtoll.model.comparison import CHANGED, Verdict
from patchtoll.report.model import HEAT, Cell

_VERDICT_TONES = {Verdict.SLOWER: "slower", Verdict.FASTER: "faster", Verdict.MIXED: "caution"}
_STRONGEST_TINT = 0.42  # reached at half or double speed; text stays readable on it


def tone_of(verdict: Verdict | None) -> str:
    """The name of its colour."""
    return _VERDICT_TONES.get(verdict, "muted") if verdict else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Theme:
    dark: bool
    background: str
    card: str
    border: str
    selection: str
    text: str
    muted: str
    slower: str
    faster: str
    neutral: str  # bars within the noise; not for text
    good: str
    caution: str

    def colour_of(self, verdict: Verdict | None) -> str:
        """For text."""
        colour: str = getattr(self, tone_of(verdict) or "muted")
        return colour

    def fill_of(self, verdict: Verdict | None) -> str:
        """For bars and accents."""
        colour = self.colour_of(verdict)
        return self.neutral if colour == self.muted else colour

    def heat_colour(self, ratio: float) -> str:
        colour = self.slower if ratio < 1 else self.faster
        return self.tint(colour, _STRONGEST_TINT * min(1, abs(log2(ratio))))

    def cell_colours(self, cell: Cell) -> tuple[str, str]:
        """Its text's, and its ground's if it has one, whether it is drawn or pasted."""
        if cell.tone == HEAT:
            return self.text, self.heat_colour(cell.value or 1)
        if cell.tone:
            return getattr(self, cell.tone), ""
        ink = self.colour_of(cell.verdict) if cell.verdict else self.text
        return ink, self.tint(ink, 0.14 if self.dark else 0.1) if cell.verdict in CHANGED else ""

    def tint(self, colour: str, strength: float) -> str:
        """`colour` thinned with the card's."""
        pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(self.card[1:]), strict=True)
        return "#" + bytes(round(a * strength + b * (1 - strength)) for a, b in pairs).hex()

    @property
    def grid(self) -> str:
        return self.tint(self.border, 0.6)

    @property
    def band(self) -> str:
        """Behind a group's heading."""
        return self.tint(self.selection, 0.5)

    @property
    def caution_background(self) -> str:
        return self.tint("#f5b324", 0.13 if self.dark else 0.16)

    def line_colours(self, count: int) -> tuple[str, ...]:
        """For curves and samples, oldest first. Not red or blue, which are verdicts."""
        later = (self.good, self.caution, self.text)
        between = (later[position % len(later)] for position in range(count - 2))
        newest = "#c3a6ff" if self.dark else "#6a3fc0"
        return (self.neutral, *between, newest) if count > 1 else (newest,)


LIGHT = Theme(
    dark=False,
    background="#f3f4f6",
    card="#ffffff",
    border="#d9dde3",
    selection="#e7ebf3",
    text="#1b1f27",
    muted="#565f6e",
    slower="#bf2c24",
    faster="#1862c6",
    neutral="#8a93a1",
    good="#1b7040",
    caution="#8a5700",
)
DARK = Theme(
    dark=True,
    background="#14171c",
    card="#1f242c",
    border="#39414d",
    selection="#2e3644",
    text="#eceff4",
    muted="#a6afbd",
    slower="#ff8a80",
    faster="#7ab4ff",
    neutral="#737d8c",
    good="#6fd39a",
    caution="#f0bb5c",
)
