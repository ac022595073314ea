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

    def colour_of(self, verdict: Verdict) -> str:
        """For text."""
        return {
            Verdict.SLOWER: self.slower,
            Verdict.FASTER: self.faster,
            Verdict.MIXED: self.caution,
        }.get(verdict, self.muted)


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
