"""This computer: the answer first, and everything else one click away."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QWidget

from patchtoll.i18n import _
from patchtoll.model.comparison import Series, Side
from patchtoll.model.diagnosis import Action
from patchtoll.report.home.overview import Overview
from patchtoll.report.model import action_text
from patchtoll.report.wording.checkup import Checkup
from patchtoll.services.checkup import checkup, look
from patchtoll.services.examples import EXAMPLES
from patchtoll.services.home import overview_of
from patchtoll.ui.background import LatestOnly
from patchtoll.ui.export import ExportActions
from patchtoll.ui.home.cards import Answer, card, comparison_cards, health_cards
from patchtoll.ui.home.sharing import CheckSharing
from patchtoll.ui.home.watch import WatchOffer
from patchtoll.ui.session import Session
from patchtoll.ui.views import checkup_line, facts_card
from patchtoll.ui.widgets import (
    GAP,
    LazyPage,
    Text,
    button,
    centred,
    clear,
    column,
    error_text,
    fill,
    primary_button,
    refill,
    row,
)
from patchtoll.ui.wrap import Wrap

_WIDEST = 1120


class HomePage(LazyPage):
    def __init__(self, session: Session) -> None:
        super().__init__(
            session.library_changed,
            session.system_changed,
            session.theme_changed,
            session.names_changed,
        )
        self._session, self._library = session, session.library
        self.overview: Overview | None = None
        self._seen: Side | None = None
        self._working, self._looking, self._reading = (LatestOnly(self) for _each in range(3))
        self._exports = ExportActions(
            session, self, lambda: self.overview.subject if self.overview else None
        )
        self._cards, self._opened, self._watch = (column(spacing=GAP) for _each in range(3))
        self._checking = card(
            Text(_("Looking at power, heat, memory and other programs…"), "muted")
        )
        self._figures = button(_("All results") + " ›", self._show_figures, "link")
        self.check = button(_("Check what is slow now"), partial(self._look, True), "link")
        self.folds = (
            self._fold(_("Timeline of updates"), self._open_timeline),
            self._fold(_("About this computer"), self._open_facts),
        )
        self._links = card(Wrap(*self._every_link, spacing=14))
        self.sharing = CheckSharing(session)
        parts = (self._cards, self._checking, self.sharing, self._links, self._opened, self._watch)
        self.add(centred(column(*parts, None, spacing=GAP), _WIDEST))
        self._checking.hide()
        session.settings_changed.connect(self._offer_watch)
        session.measuring_changed.connect(self._stop_looking)

    @property
    def exports(self) -> ExportActions | None:
        return self._exports if self.overview and self.overview.subject else None

    @property
    def _every_link(self) -> tuple[QPushButton, ...]:
        return self._figures, *self.folds, self.check

    def refresh(self) -> None:
        session = self._session
        library, system = session.library, session.system
        if self._library is not library:
            self._library, self._seen, self.overview = library, None, None
            self.sharing.offer(None)
        if self.overview is None:
            self._stop_looking()
            self._show_instead(Text(_("Reading stored runs…"), "muted"))
        if library.unreadable:
            self._show_trouble(library.unreadable)
        elif session.loaded:
            classic = session.settings.classic_names
            work = partial(overview_of, library, system, self._seen, classic)
            self._working.start(work, self._show, self._show_trouble)
            if not (library.own_runs or self._seen):
                self._look(probing=False)

    def hand_over(self, new: Self) -> None:
        new._library, new._seen = self._library, self._seen
        new.sharing.offer(self.sharing.seen)

    def _show_instead(self, widget: QWidget) -> None:
        self.overview = None
        self._working.drop()
        refill(self._cards, widget)
        self._links.hide()
        self._offer_watch()

    def _show_trouble(self, cause: Exception | str) -> None:
        retry = primary_button(_("Try again"), self._session.reload)
        title = Text(_("Your stored runs cannot be read"), "title")
        self._show_instead(card(title, Text(error_text(cause), "muted"), 4, row(retry, None)))

    def _show(self, overview: Overview) -> None:
        self.overview, theme = overview, self._session.theme
        buttons = self._buttons_for(overview)
        refill(self._cards, Answer(overview, buttons, theme), *comparison_cards(overview, theme))
        fill(self._cards, *health_cards(overview.health, overview.health_title, theme))
        self._figures.setVisible(overview.subject is not None)
        self.check.setEnabled(self._session.system is not None)
        self._links.show()
        self._offer_watch()
        for first, second in pairwise((self, *buttons, *self.sharing.buttons, *self._every_link)):
            self.setTabOrder(first, second)

    def _buttons_for(self, overview: Overview) -> list[QPushButton]:
        session, subject = self._session, overview.subject
        if subject is None:
            example = partial(session.example_requested.emit, EXAMPLES[0].id)
            run = primary_button(_("Run test"), session.run_requested.emit)
            return [run, button(_("See an example"), example)]
        buttons: list[QPushButton] = []
        for action in overview.offers:
            # The latest run, which the comparison may have left out, says which tests to repeat.
            on = self._library.own_runs[-1] if action is Action.TEST_AGAIN else subject
            act = partial(session.act, action, on)
            buttons.append(button(action_text(action), act, "" if buttons else "primary"))
        return buttons

    def _offer_watch(self) -> None:
        if self._session.settings.watch_offered or not self.exports:
            clear(self._watch)
        elif not self._watch.count():
            self._watch.addWidget(WatchOffer(self._session))

    def _show_figures(self) -> None:
        if self.overview and isinstance(self.overview.subject, Series):
            self._session.default_comparison_requested.emit()
        elif self.overview:
            self._session.view_requested.emit(self.overview.subject)

    def _look(self, probing: bool) -> None:
        """The probes take seconds and load the processor, so they wait to be asked for."""
        system = self._session.system
        if system is None or self._session.measuring or not self._checking.isHidden():
            return

        def on_looked(seen: Side) -> None:
            self._stop_looking()
            self._seen = seen
            self.sharing.offer(seen if probing else None)
            self.invalidate()

        def on_error(error: Exception) -> None:
            self._stop_looking()
            self._session.message.emit(
                _("The check failed: {cause}").format(cause=error_text(error))
            )

        self._checking.show()
        self._looking.start(partial(look, system, probing), on_looked, on_error)

    def _stop_looking(self) -> None:
        self._looking.drop()
        self._checking.hide()

    def _fold(self, title: str, open_it: Callable[[], object]) -> QPushButton:
        """A link that shows its details under the links, in place of the other's."""
        link = button(title + " ›", kind="link")
        link.setCheckable(True)

        def on_clicked(wanted: bool) -> None:
            for each in self.folds:
                each.setChecked(wanted and each is link)
            self._reading.drop()
            clear(self._opened)
            if wanted:
                open_it()

        link.clicked.connect(on_clicked)
        return link

    def _open(self, details: QWidget) -> None:
        refill(self._opened, details)
        # Once the page has grown.
        QTimer.singleShot(30, self, lambda: self.verticalScrollBar().setValue(self._links.y()))

    def _open_facts(self) -> None:
        self._open(facts_card(_("This computer"), self._session.system))

    def _open_timeline(self) -> None:
        self._open(card(Text(_("Reading the system…"), "muted")))
        library, system = self._session.library, self._session.system
        self._reading.start(
            lambda: checkup(library, look(system)),
            self._show_timeline,
            lambda error: self._open(card(Text(error_text(error)))),
        )

    def _show_timeline(self, found: Checkup) -> None:
        details = card()
        for section in found.sections[1:]:  # the first is the present state, which is shown above
            lines = (checkup_line(line, ticked=False) for line in section.lines)
            details.add(Text(section.title, "heading"), *lines, 6)
        self._open(details)
