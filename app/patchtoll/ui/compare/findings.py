"""The cards beside the chart: what to do, what changed, why, and how far to trust it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from patchtoll.i18n import _
from patchtoll.render.card_content import CardContent
from patchtoll.report.view import ComparisonView
from patchtoll.ui.widgets import Card, Part, Text, button, column

_FIRST_CHANGES = 3


def side_card(title: str, *parts: Part, kind: str = "card") -> Card:
    card = Card(title, *parts, kind=kind)
    card.body.setContentsMargins(14, 11, 12, 12)
    card.body.setSpacing(6)
    return card


def note(text: str, role: str = "body", tone: str = "") -> Text:
    """Set a little smaller than the page's text, for a narrow column."""
    made = Text(text, role, tone=tone)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setStyleSheet("QLabel { font-size: 13px; }")
    return made


def finding_cards(view: ComparisonView, test_again: Callable[[], object] | None) -> list[Card]:
    words = view.explanation
    again = [button(_("Test again to be surer"), test_again)] if test_again else []
    everyday = [note(words.everyday, "muted")] if words.everyday else []
    evidence = _folded(words.evidence, _("Show the evidence"), "muted")
    changes, more = view.changes, []
    if len(changes) > _FIRST_CHANGES + 1:
        changes, rest = changes[:_FIRST_CHANGES], changes[_FIRST_CHANGES:]
        more = _folded(rest, _("Show {count} more").format(count=len(rest)), "body")
    cards = [
        side_card(_("What to do next"), note(words.next_step), *again),
        side_card(_("Likely reason"), note(words.reason), *everyday, *evidence),
        side_card(_("What changed"), *map(note, changes), *more),
    ]
    cards.insert(1 if words.warnings else len(cards), _trust_card(words.warnings, words.trust))
    return cards


def machine_cards(content: CardContent, trust: Sequence[str]) -> list[Card]:
    results = (
        column(note(name, "heading"), note(lines[0], "muted"), spacing=0)
        for name, lines in content.sections
    )
    cards = [side_card(_("Each computer"), *results)]
    cards.insert(0 if content.warnings else 1, _trust_card(content.warnings, trust))
    return cards


def _trust_card(warnings: Sequence[str], trust: Sequence[str]) -> Card:
    return side_card(
        _("How far to trust this"),
        *(note(f"⚠ {warning}") for warning in warnings),
        *(note(line, "muted") for line in trust),
        kind="notice" if warnings else "card",
    )


def _folded(lines: Sequence[str], offer: str, role: str) -> list[QWidget]:
    """Lines that a link unfolds and folds again."""
    if not lines:
        return []
    fold = QWidget()
    fold.setLayout(column(*(note(line, role) for line in lines), spacing=6))
    fold.hide()
    link: QPushButton = button(offer, kind="link")
    link.setStyleSheet("QPushButton { font-size: 13px; }")

    def toggle() -> None:
        fold.setVisible(fold.isHidden())
        link.setText(offer if fold.isHidden() else _("Show less"))

    link.clicked.connect(toggle)
    return [fold, link]
