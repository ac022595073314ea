"""The user's own commands. They live only in the settings, so no imported file can supply one."""

from patchtoll.measure.user_command import check_command, command_id
from patchtoll.model.notes import UserCommand
from patchtoll.model.run import Run
from patchtoll.report.names import Naming
from patchtoll.store.local_file import editing, load_settings, update_settings


def saved_commands() -> tuple[UserCommand, ...]:
    """The one saved last comes last."""
    return load_settings().commands


def save_command(command: UserCommand) -> None:
    check_command(command)
    with editing():
        update_settings(commands=(*_others(command), command))


def forget_command(command: UserCommand) -> None:
    with editing():
        update_settings(commands=_others(command))


def _others(command: UserCommand) -> tuple[UserCommand, ...]:
    return tuple(saved for saved in saved_commands() if command_id(saved) != command_id(command))


def commands_of(run: Run) -> tuple[UserCommand, ...]:
    """The saved commands that `run` measured."""
    measured = {result.params.get("command_id") for result in run.results}
    return tuple(command for command in saved_commands() if command_id(command) in measured)


def naming_for(classic: bool, programs: bool) -> Naming:
    """The user's commands are as private as busy programs, and are named along with them."""
    named = saved_commands() if programs else ()
    return Naming(classic, programs, {command_id(command): command.command for command in named})
