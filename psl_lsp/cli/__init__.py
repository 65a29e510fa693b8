"""The `psl-lsp` command. Each subcommand is a module that defines `command`, and loads only when it is called."""

import atexit
import gc
from importlib import import_module

import click

from psl_lsp.diagnostics import ModelError, UsageError

_SUBCOMMANDS = ("check", "format", "rule", "infer", "explain", "what-if", "decisions", "runs", "server")
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class _Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = f"psl_lsp.cli.{cmd_name.replace('-', '_')}"
        return import_module(module).command if cmd_name in _SUBCOMMANDS else None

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


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="psl-lsp", message="%(package)s %(version)s")
def main() -> None:
    """Check, run and explain Probabilistic Soft Logic models."""
    # Syntax trees are many small objects without cycles. By default the collector walks them all every few edits.
    gc.set_threshold(100_000)
