"""What the commands of all our programs share: late loading, text in any locale, and one way to fail."""

import atexit
import gc
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from psl_lsp.cli.escaping import decoded
from psl_lsp.cli.failures import plain_failures

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class Subcommands(click.Group):
    """Each of the `names` is a module of `package` that defines `command`, and loads only when it is called."""

    def __init__(self, package: str, names: Sequence[str], **settings: Any) -> None:
        super().__init__(context_settings={"help_option_names": ["-h", "--help"]}, **settings)
        self.package, self.names = package, names

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"{self.package}.{cmd_name.replace('-', '_')}"
        return _with_decoded_texts(import_module(module).command) if cmd_name in self.names else None

    def invoke(self, ctx: click.Context) -> object:
        # Little of what we make is garbage in cycles, and looking for it costs a tenth of a short command.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        with plain_failures():
            from psl_lsp.cli.terminal import prepare_output

            prepare_output(ctx)
            return super().invoke(ctx)


class _Text(click.types.StringParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return decoded(super().convert(value, param, ctx))


def _with_decoded_texts(command: click.Command) -> click.Command:
    """Paths stay as they came, because they go back to the system."""
    for parameter in command.params:
        if parameter.type is click.STRING:
            parameter.type = _Text()
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        _with_decoded_texts(inner)
    return command
