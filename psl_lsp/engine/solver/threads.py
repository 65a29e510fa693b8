"""Work shared between threads. It is always cut the same way, so no result depends on who did which part."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")
Task = Callable[[], None]
Pairing = Callable[[Task, Task], None]

COUNT = min(os.cpu_count() or 1, 4)
# Temporaries of a block of this many rows stay in the processor's cache.
BLOCK_ROWS = 1 << 15


def map_blocks(function: Callable[[slice], Result], row_count: int) -> list[Result]:
    """Apply a function to consecutive blocks of rows. There is always at least one block."""
    blocks = [slice(start, min(start + BLOCK_ROWS, row_count)) for start in range(0, max(row_count, 1), BLOCK_ROWS)]
    if len(blocks) == 1:
        return [function(blocks[0])]
    with ThreadPoolExecutor(COUNT) as pool:
        return list(pool.map(function, blocks))


@contextmanager
def partner() -> Iterator[Pairing]:
    """A way to do two tasks at once, many times over. The tasks must not raise.

    A thread pool takes several times as long to hand a task over.
    """
    tasks: SimpleQueue[Task | None] = SimpleQueue()
    done: SimpleQueue[None] = SimpleQueue()

    def serve() -> None:
        while task := tasks.get():
            done.put(task())

    def at_once(mine: Task, theirs: Task) -> None:
        tasks.put(theirs)
        mine()
        done.get()

    thread = Thread(target=serve)
    thread.start()
    try:
        yield at_once
    finally:
        tasks.put(None)
        thread.join()


def in_turn(first: Task, second: Task) -> None:
    first()
    second()
