"""The API's routes. Each hands a checked request to a job. Their docstrings go into OpenAPI."""

# The parameters' classes are made at run time, where mypy cannot follow.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable, Coroutine
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.routing import APIRoute

from dorobeth.formats.diagram import Diagram
from dorobeth.grammar.grammar import examples
from dorobeth.grammar.tracing import Expansion
from dorobeth.names.styles import styles
from dorobeth.web import jobs, limits, replies
from dorobeth.web import parameters as takes
from dorobeth.web.parameters import given
from dorobeth.web.replies import RefusedError, Reply
from dorobeth.web.service import Service
from dorobeth.web.sources import Given
from dorobeth.web.stock import Key
from dorobeth.web.workers import Job

ANY_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class StockFirst(APIRoute):
    """Skips reading a query that has been read before, if its answer is in stock."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        work_out = super().get_route_handler()

        async def handle(request: Request) -> Response:
            reply = await _service(request).stock.take(_key(request))
            return response(reply) if reply else await work_out(request)

        return handle


refusals: dict[int | str, Any] = {"4XX": {"model": replies.Failure, "description": "Refused"}}
router = APIRouter(prefix="/api", responses=refusals, route_class=StockFirst)


@router.get("/names", response_model=replies.Results)
async def names(request: Request, query: Annotated[takes.NamesQuery, Query()]) -> Response:
    """Invent names. The seed in the answer gives the same names again."""
    return response(await _service(request).sample(_key(request), given(query) | {"kind": "names"}))


@router.get("/text", response_model=replies.Results)
async def text(request: Request, query: Annotated[takes.TextQuery, Query()]) -> Response:
    """Invent sentences or paragraphs. The seed in the answer gives the same text again."""
    return response(await _service(request).sample(_key(request), given(query) | {"kind": "text"}))


@router.get("/health", status_code=204)
async def health() -> Response:
    """Answer with nothing, to show that the server is up."""
    return Response(status_code=204)


@router.get("/names/count", response_model=replies.Count)
async def count_names(request: Request, query: Annotated[takes.NamesQuery, Query()]) -> Response:
    """Count the distinct names that fit, exactly."""
    return await _run(request, jobs.count, given(query) | {"kind": "names"})


@router.get("/names/list", response_model=dict[str, list[str]])
async def list_names(request: Request, query: Annotated[takes.ListQuery, Query()]) -> Response:
    """List the real names that a built-in style learns from. `part` is first or last."""
    return response(await _service(request).heavy.run(jobs.listing, given(query)))


@router.get("/explain", response_model=replies.Explained)
async def explain(request: Request, query: Annotated[takes.ExplainQuery, Query()]) -> Response:
    """Show where each piece of a result came from, and how likely each step was."""
    return await _run(request, jobs.explain, given(query))


@router.get("/next", response_model=replies.Next)
async def following(request: Request, query: Annotated[takes.NextQuery, Query()]) -> Response:
    """List what may follow a context, likeliest first. The end is `</s>`."""
    return await _run(request, jobs.following, given(query))


@router.get("/graph", response_model=Diagram, responses={200: {"content": {"image/svg+xml": {}}}})
async def graph(request: Request, query: Annotated[takes.GraphQuery, Query()]) -> Response:
    """Draw the tree of likeliest steps, or a small chain whole."""
    return await _run(request, jobs.graph, given(query))


@router.post("/grammar", response_model=replies.Results)
async def grammar(request: Request, body: takes.GrammarBody) -> Response:
    """Expand production rules. Each served model is a symbol, under its own name."""
    service = _service(request)
    return response(await service.heavy.run(jobs.expand, service.served, given(body)))


@router.post("/grammar/explain", response_model=Expansion)
async def explain_grammar(request: Request, body: takes.TraceBody) -> Response:
    """Show which tag gave which text in one result. Send the same body again, with its seed."""
    service = _service(request)
    return response(await service.heavy.run(jobs.explain_rules, service.served, given(body)))


@router.post("/codes", response_model=replies.Book)
async def codes(request: Request, body: takes.CodesBody) -> Response:
    """Make a small book of code names, with its directory to print. The server keeps no copy."""
    return response(await _service(request).heavy.run(jobs.code_book, given(body)))


@router.post(
    "/uploads",
    response_model=replies.Uploaded,
    openapi_extra={"requestBody": {"required": True, "content": ANY_BYTES}},
)
async def upload(request: Request, query: Annotated[takes.UploadQuery, Query()]) -> Response:
    """Train on the body, a file as it is. Give the answer's `model` to other routes."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise RefusedError(415, "send the file itself as the body, not a form: curl --data-binary.")
    return response(await _service(request).upload(request.body, given(query)))


@router.delete("/uploads/{key}", status_code=204)
async def forget(request: Request, key: str) -> None:
    """Forget an upload before it expires."""
    _service(request).uploads.pop(key, None)


@router.get("/catalog")
async def catalog(request: Request) -> dict[str, Any]:
    """List the built-in styles, the served models and the example grammars."""
    return {
        "styles": [asdict(style) for style in styles().values()],
        "models": [{"name": k, "kind": each.kind} for k, each in _service(request).served.items()],
        "grammars": {name: path.read_text("utf-8") for name, path in examples().items()},
        "upload_bytes": limits.UPLOAD_BYTES,
    }


def response(reply: Reply) -> Response:
    return Response(reply.body, reply.status, media_type=reply.media_type)


async def _run(request: Request, job: Job, options: Given) -> Response:
    return response(await _service(request).run(_key(request), job, options))


def _service(request: Request) -> Service:
    return request.state.service


def _key(request: Request) -> Key:
    return request.scope["path"], request.scope["query_string"]
