"""A plain message and an exit status for each way in which a command can fail or be stopped."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from psl_lsp.cli.escaping import printable
from psl_lsp.diagnostics import ModelError, UsageError
from psl_lsp.system_errors import described, is_lack_of_memory

_MODEL_AT_FAULT = 1
_CALL_AT_FAULT = 2
# As a shell reports the signals: 128 and their numbers.
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_TERMINATED = 143


class _Terminated(SystemExit):
    """SIGTERM, as an exception: so drafts are removed, transactions rolled back and workers ended."""


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        with _terminating_in_order():
            try:
                yield
            finally:
                _flush_output()
    except ModelError as error:
        from psl_lsp.cli.terminal import show_diagnostics

        show_diagnostics(error.diagnostics)
        sys.exit(_MODEL_AT_FAULT)
    except UsageError as error:
        _fail(str(error), _CALL_AT_FAULT)
    except KeyboardInterrupt:
        _fail("Interrupted.", _INTERRUPTED)
    except _Terminated:
        _fail("Terminated.", _TERMINATED)
    except BrokenPipeError:
        sys.exit(_PIPE_CLOSED)
    except Exception as error:
        if is_lack_of_memory(error):
            _fail("There is not enough memory for this model.", _MODEL_AT_FAULT)
        if not isinstance(error, OSError):
            raise
        _fail(described(error), _CALL_AT_FAULT)


@contextmanager
def _terminating_in_order() -> Iterator[None]:
    def terminate(*_: object) -> NoReturn:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _flush_output() -> None:
    """What cannot be written is dropped, or Python would try again as it exits, and complain in its own words."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            with suppress(ValueError):
                stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            raise


def _fail(message: str, status: int) -> NoReturn:
    lines = "\n".join(map(printable, message.split("\n")))
    click.echo(f"{click.style('error', fg='red', bold=True)}: {lines}", err=True)
    sys.exit(status)
