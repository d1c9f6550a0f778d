"""JSON over HTTP. http.client uses no proxy and follows no redirect, so text goes only to the address given."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from .errors import YoreError


class Transport:
    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        url, _, printed = url.partition("#token=")
        self._url = urlsplit(url.rstrip("/"))
        if self._url.scheme not in ("http", "https") or not self._url.hostname:
            raise ValueError(f"{url!r} is not a server's address: give the http:// URL that `yore serve` prints")
        self._timeout = timeout
        self._headers = {"Content-Type": "application/json"}
        if token := (token or printed or _own_token(self._url.hostname)).strip():  # a file ends in a newline
            if not token.isprintable():  # http.client's own error would quote it
                raise ValueError("the token is more than one line: give only the secret that `yore token` printed")
            self._headers["Authorization"] = f"Bearer {token}"

    def get(self, path: str, params: Mapping[str, object]) -> Any:
        pairs = [
            ("scope" if name == "scopes" else name, _text(each))
            for name, value in _present(params).items()
            for each in (value if isinstance(value, list | tuple) else [value])
        ]
        return self._send("GET", f"{path}?{urlencode(pairs)}", None)

    def post(self, path: str, body: object) -> Any:
        if isinstance(body, Mapping):
            body = _present(body)
        return self._send("POST", path, json.dumps(body, default=_time).encode())

    def _send(self, method: str, target: str, body: bytes | None) -> Any:
        url = self._url.geturl()
        connect = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        try:
            with closing(connect(self._url.netloc, timeout=self._timeout)) as connection:
                connection.connect()
                with suppress(BrokenPipeError, ConnectionResetError):  # a refusal can come before the body is sent
                    connection.request(method, self._url.path + target, body, self._headers)
                response = connection.getresponse()
                return _decode(response.status, response.read())
        except TimeoutError as error:
            raise YoreError(f"{url} did not answer in {self._timeout:g} s: raise timeout", "timeout") from error
        except (OSError, HTTPException) as error:
            raise YoreError(f"cannot reach {url} ({error}): is `yore serve` running?", "unreachable") from error


def _own_token(host: str) -> str:
    """The token that `yore serve` keeps for this user, if host is this machine."""
    if host not in ("localhost", "127.0.0.1", "::1"):
        return ""
    usual = {"win32": os.environ.get("LOCALAPPDATA", ""), "darwin": "~/Library/Application Support"}
    data = Path(os.environ.get("XDG_DATA_HOME", ""))
    if not data.is_absolute():
        data = Path(os.path.expanduser(usual.get(sys.platform, "~/.local/share")))
    try:
        return (data / "yore" / "server-token").read_text()
    except OSError:
        return ""


def _decode(status: int, body: bytes) -> Any:
    try:
        answer = json.loads(body)
    except ValueError:
        answer = None
    match answer:
        case dict() if 200 <= status < 300:
            return answer
        case {"error": {"code": str(code), "message": str(message)}}:
            raise YoreError(message, code, status)
    raise YoreError(f"HTTP {status}, and not yore's JSON: {body[:200]!r}", "bad_response", status)


def _present(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return json.dumps(value)
    return _time(value) if isinstance(value, date) else str(value)


def _time(value: object) -> str:
    if not isinstance(value, date):
        raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
    if isinstance(value, datetime) and value.tzinfo is None:
        value = value.replace(tzinfo=UTC)
    return value.isoformat()
