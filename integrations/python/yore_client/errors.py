"""The one error that a call raises."""


class YoreError(Exception):
    """A failed call. `code` is the server's, or else "unreachable", "timeout", "bad_response" or "not_started"."""

    def __init__(self, message: str, code: str = "", status: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
