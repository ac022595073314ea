"""The colours that the window and the picture cards share. Text pairs meet WCAG AA."""

from dataclasses import dataclass

from patchtoll.model.comparison import Verdict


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
        return {
            Verdict.SLOWER: self.slower,
            Verdict.FASTER: self.faster,
            Verdict.MIXED: self.caution,
        }.get(verdict or Verdict.UNCLEAR, self.muted)

    def fill_of(self, verdict: Verdict | None) -> str:
        """For bars and accents."""
        colour = self.colour_of(verdict)
        return self.neutral if colour == self.muted else colour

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
