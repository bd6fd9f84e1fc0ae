"""Why the last scheduled backup failed. It is kept in memory, since the cause may be that nothing can be written."""

import ctypes
from multiprocessing.sharedctypes import RawArray

LONGEST = 2000  # bytes


class SharedText:
    def __init__(self) -> None:
        self.buffer = ctypes.create_string_buffer(LONGEST)

    def share(self) -> None:
        """Move it to memory that worker processes can be given."""
        self.buffer = RawArray(ctypes.c_char, LONGEST)

    def get(self) -> str:
        return self.buffer.value.decode(errors="replace")

    def set(self, text: str) -> None:
        self.buffer.value = text.encode(errors="replace")[: LONGEST - 1]


backup_failure = SharedText()
