"""Turns away what should not reach a route, and tells browsers to trust nothing from elsewhere."""

import re
from collections.abc import Collection

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dorobeth.web import limits

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
PORT = re.compile(r":\d*$")
# Inline styles are for the diagrams and the printed directory, which carry their own.
POLICY = (
    b"default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; "
    b"form-action 'self'; frame-ancestors 'self'"
)
HEADERS = [
    (b"content-security-policy", POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class Guard:
    """With `hosts`, no other name reaches the server, so DNS rebinding cannot."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self.app = app
        self.hosts = None if hosts is None else {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        caching = b"no-store" if scope["path"].startswith("/api/") else b"no-cache"
        most = limits.UPLOAD_BYTES if scope["path"] == "/api/uploads" else limits.BODY_BYTES
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise HTTPException(*_too_large(most))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS, (b"cache-control", caching)]
            await send(message)

        app = self.app
        if fault := self._fault(scope, most):
            app = JSONResponse({"error": fault[1], "option": None}, fault[0])
        await app(scope, receive_within_limit, send_with_headers)

    def _fault(self, scope: Scope, most: int) -> tuple[int, str] | None:
        headers = dict(scope["headers"])
        host = PORT.sub("", headers.get(b"host", b"").decode("latin-1").lower())
        if self.hosts is not None and host not in self.hosts:
            return 400, "this server does not answer to that host name; see --allow-host."
        if scope["method"] != "GET" and headers.get(b"sec-fetch-site") == b"cross-site":
            return 403, "another site's page may not send data here."
        if len(scope["query_string"]) > limits.QUERY_BYTES:
            return 414, f"the query is over {limits.QUERY_BYTES:,} bytes, the limit. Shorten it."
        return _too_large(most) if int(headers.get(b"content-length", 0)) > most else None


def _too_large(most: int) -> tuple[int, str]:
    return 413, f"this is over {most:,} bytes, the limit here. The command line takes any size."
