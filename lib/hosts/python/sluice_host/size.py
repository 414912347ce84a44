"""A value that is too large is refused here.

Sending it would use up the host's memory, and fail its other turns.
"""

#: As `LIMITS.hostMessageBytes` on the server, and `OUTPUT_LENGTH` and `TOOL_TEXT_LENGTH` in the protocol.
MESSAGE_LENGTH, OUTPUT_LENGTH, TOOL_TEXT_LENGTH = (megabytes * 1024 * 1024 for megabytes in (128, 32, 1))


class TooLargeError(Exception):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The value is longer than {limit} characters.")
        self.limit = limit


def refuse_longer(limit: int, value: object) -> None:
    """Counts the text in a value without encoding it, which would copy it several times."""
    left, waiting, seen = limit, [value], set()
    while waiting:
        item = waiting.pop()
        left -= len(item) if isinstance(item, str | bytes) else 1
        if left < 0:
            raise TooLargeError(limit)
        if isinstance(item, dict | list | tuple) and id(item) not in seen:
            seen.add(id(item))
            waiting += item.values() if isinstance(item, dict) else item
