"""Splits a byte stream into server-sent events.

The SDK's decoder builds an object or two for every line, which was a tenth of a worker's CPU.
"""

from collections.abc import Iterator


class EventReader:
    def __init__(self) -> None:
        self._unfinished_line = b""
        self._name = b""
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> Iterator[tuple[str, str]]:
        """The name and data of each event that this chunk completes. Lines end in LF or CRLF."""
        *lines, self._unfinished_line = (self._unfinished_line + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif line.startswith(b"event:"):
                self._name = line[6:].strip()
            elif line in (b"", b"\r"):
                if self._data:
                    yield self._name.decode(), b"\n".join(self._data).decode()
                self._name, self._data = b"", []
