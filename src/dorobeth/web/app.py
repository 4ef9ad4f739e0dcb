"""Puts the page, the API and their guard together."""

from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from dorobeth.errors import DorobethError, OptionError, suggestion
from dorobeth.making.maker import Maker
from dorobeth.making.options import flag
from dorobeth.web import limits
from dorobeth.web.guard import LOOPBACK, Guard
from dorobeth.web.replies import Reply
from dorobeth.web.routes import response, router
from dorobeth.web.service import Service

STATIC = Path(__file__).parent / "static"


def create_app(
    models: Mapping[str, Maker | str] | None = None,
    hosts: Collection[str] | None = LOOPBACK,
    *,
    show_source: bool = False,
) -> FastAPI:
    """Serves the built-in data and `models`, under the names in `hosts`, or any if it is None.

    A model is served as it is now. A database, given by its URL, stays current. Where other
    machines can visit, results are traced to a model's source only with `show_source`.
    """
    shown = show_source or hosts == LOOPBACK
    served = {name: m if shown else _without_source(m) for name, m in (models or {}).items()}

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Service]]:
        async with Service.running(served) as service:
            yield {"service": service}

    app = FastAPI(
        title="Dorobeth",
        summary="Invents plausible names and text with Markov chains.",
        version=version("dorobeth"),
        lifespan=lifespan,
        docs_url=None,  # both of these pages load scripts from other hosts
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            DorobethError: _refused,
            RequestValidationError: _invalid,
            HTTPException: _http_error,
            ClientDisconnect: _gone,
        },
    )
    app.add_middleware(Guard, hosts=hosts)
    app.include_router(router)
    app.add_route("/", lambda request: FileResponse(STATIC / "index.html"))
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _without_source(model: Maker | str) -> Maker:
    if isinstance(model, str):
        raise OptionError("visitors could read a database's text; add --show-source if they may.")
    return type(model)({role: each.counts_only() for role, each in model.models.items()})


async def _refused(request: Request, error: DorobethError) -> Response:
    return response(Reply.failure(error))


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """The first fault, worded as the library words its own."""
    fault = error.errors()[0]
    name = next((each for each in fault["loc"][1:2] if isinstance(each, str)), None)
    if isinstance(cause := fault.get("ctx", {}).get("error"), OptionError):
        message = str(cause)
    elif name is None:
        message = "send a JSON object, with Content-Type: application/json."
    elif fault["type"] == "extra_forbidden":
        message = f'there is no option "{name[:60]}". {_way_out(request, name)}'
    elif name == "entries" and len(fault["loc"]) == 2:
        message = f"give from 1 to {limits.MOST_ENTRIES} things to name."
    else:
        said = fault["msg"].partition(", unable")[0].replace("Input should", "should")
        message = f"{flag(name)}: {said[0].lower()}{said[1:]}."
    return response(Reply.failure(OptionError(message, option=name)))


def _way_out(request: Request, name: str) -> str:
    route = request.app.openapi()["paths"].get(request.scope["path"], {})
    known = [each["name"] for each in route.get(request.method.lower(), {}).get("parameters", ())]
    return suggestion(name, known, "/openapi.json lists them.")


async def _http_error(request: Request, error: HTTPException) -> Response:
    body: dict[str, Any] = {"error": error.detail, "option": None}
    return JSONResponse(body, error.status_code, error.headers)


async def _gone(request: Request, error: ClientDisconnect) -> Response:
    return Response(status_code=400)
