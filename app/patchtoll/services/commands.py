"""The user's own commands. They live only in the settings, so no imported file can supply one."""

from pathlib import Path

from patchtoll.errors import InputError
from patchtoll.i18n import _
from patchtoll.measure.user_command import command_id
from patchtoll.measure.user_command_pattern import compile_pattern
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Run
from patchtoll.plain_text import one_line, printable
from patchtoll.store.local_file import load_settings, update_settings

MAX_REPEATS = 100


def check_command(command: UserCommand) -> None:
    """Raises InputError for a command that cannot be run or kept."""
    if not command.command.strip():
        raise InputError(_("The command is empty."))
    for text in (command.command, command.prepare, command.pattern, command.folder):
        if text and printable(text) != text:
            message = _("“{text}” holds a character that cannot be used in a command.")
            raise InputError(message.format(text=one_line(text)))
    if not 1 <= command.repeats <= MAX_REPEATS:
        raise InputError(_("The repeat count must be 1 to {most}.").format(most=MAX_REPEATS))
    if command.pattern:
        compile_pattern(command.pattern)
    elif command.higher_is_better:
        raise InputError(_("Higher can be better only for a figure that a pattern reads."))
    if command.folder and not _is_folder(command.folder):
        message = _("The command's folder {folder} does not exist.")
        raise InputError(message.format(folder=command.folder))


def _is_folder(path: str) -> bool:
    try:
        return Path(path).is_dir()
    except OSError:
        return False


def saved_commands() -> tuple[UserCommand, ...]:
    """The one saved last comes last."""
    return load_settings().commands


def save_command(command: UserCommand) -> None:
    check_command(command)
    update_settings(commands=(*_others(command), command))


def forget_command(command: UserCommand) -> None:
    update_settings(commands=_others(command))


def _others(command: UserCommand) -> tuple[UserCommand, ...]:
    return tuple(saved for saved in saved_commands() if command_id(saved) != command_id(command))


def command_texts() -> dict[str, str]:
    """The text behind each `command_id` param, for showing on this computer only."""
    return {command_id(command): command.command for command in saved_commands()}


def commands_of(run: Run) -> tuple[UserCommand, ...]:
    """The saved commands that `run` measured."""
    measured = {result.params.get("command_id") for result in run.results}
    return tuple(command for command in saved_commands() if command_id(command) in measured)
