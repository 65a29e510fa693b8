"""What the commands of all our programs share: late loading, and exit statuses in place of tracebacks."""

import atexit
import gc
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from psl_lsp.diagnostics import ModelError, UsageError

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
        return import_module(module).command if cmd_name in self.names else None

    def invoke(self, ctx: click.Context) -> object:
        """Exit status 1 means that the model is at fault, and 2 the call."""
        # Little of what we make is garbage in cycles, and looking for it costs a tenth of a short command.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        from psl_lsp.cli.terminal import fail, prepare_output, show_diagnostics

        prepare_output(ctx)
        try:
            return super().invoke(ctx)
        except ModelError as error:
            show_diagnostics(error.diagnostics)
            ctx.exit(1)
        except UsageError as error:
            fail(str(error), status=2)
        except BrokenPipeError:
            raise
        except OSError as error:
            fail(f"{error.strerror}: {error.filename}" if error.filename else str(error), status=2)
        except MemoryError:
            fail("There is not enough memory for this model.", status=1)
