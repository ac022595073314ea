"""Asks where an export goes, writes it, and says how that went."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from patchtoll.errors import PatchTollError
from patchtoll.i18n import _, local_time
from patchtoll.model.comparison import Machines
from patchtoll.model.run import Run
from patchtoll.services.export import Subject, write_export
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import show_error

_FOLDER = "export_folder"  # a property of the session, so that every page remembers it


def suggested_name(subject: Subject) -> str:
    if isinstance(subject, Machines):
        return "patchtoll-computers"
    run = subject if isinstance(subject, Run) else subject.sides[-1].latest
    day = f"{local_time(run.started):%Y-%m-%d}" if run.started else ""
    return "-".join(["patchtoll", *re.findall(r"\w+", run.label or "")[:6], day])[:60].rstrip("-")


def save_as(
    session: Session,
    parent: QWidget,
    name: str,
    content: Callable[[], bytes],
    then: Callable[[], object] | None = None,
) -> None:
    suffix = Path(name).suffix
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(parent, _("Save"), session.property(_FOLDER) or documents, f"*{suffix}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)

    def write(chosen: str) -> None:
        path = Path(chosen)
        try:
            write_export(path, content())
        except PatchTollError as error:
            show_error(parent, error)
            return
        session.setProperty(_FOLDER, str(path.parent))
        session.message.emit(_("Saved {file}").format(file=path.name))
        if then:
            then()

    dialog.fileSelected.connect(write)
    dialog.open()
