"""What the system refuses, in plain words."""

import errno
import re

# Under a cap on memory, loading a library or starting a thread can be the first thing that fails.
_LACK_OF_MEMORY = re.compile(
    r"failed to map segment|cannot map zero-fill|[Cc]annot allocate|start new thread"
    r"|returned NULL without setting|error return without exception set"
)


def is_lack_of_memory(error: BaseException | None) -> bool:
    while error is not None:
        if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
            return True
        if isinstance(error, ImportError | OSError | RuntimeError | SystemError) and _LACK_OF_MEMORY.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False


def described(error: OSError) -> str:
    place = f"`{error.filename2 or error.filename}`: " if error.filename else ""
    return " ".join([f"{place}{str(error.strerror or error).rstrip('.')}.", *getattr(error, "__notes__", ())])
