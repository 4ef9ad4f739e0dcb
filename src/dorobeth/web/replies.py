"""What the API answers. The classes describe it for OpenAPI."""

import json
from typing import Any, NamedTuple, NotRequired

from typing_extensions import TypedDict  # pydantic takes no other before Python 3.12

from dorobeth.errors import DorobethError, ExhaustedError, OptionError
from dorobeth.grammar.syntax import RuleError
from dorobeth.making.insight import Piece, Step
from dorobeth.making.maker import Info


class Noted(TypedDict):
    notes: NotRequired[list[str]]


class Results(Noted):
    results: list[str]
    seed: int


class Count(Noted):
    count: int


class Explained(Noted):
    text: str
    pieces: list[Piece]
    steps: list[Step]
    probability: float
    log10_probability: float | None
    impossible: Step | None


class Next(Noted):
    context: list[str]
    fell_back: bool
    choices: int
    probabilities: dict[str, float]


class Uploaded(Noted):
    model: str
    expires_in: int
    info: list[Info]


class Book(Noted):
    entries: list[dict[str, Any]]
    capacity: int
    html: str
    csv: str


class Failure(TypedDict):
    """`option` is the one to blame. `results` are all there are, if that is too few."""

    error: str
    option: str | None
    results: NotRequired[list[str]]
    place: NotRequired[dict[str, Any]]


class RefusedError(DorobethError):
    """A request that the server, not the library, turns down."""

    def __init__(self, status: int, message: str, *, option: str | None = None) -> None:
        super().__init__(message, option=option)
        self.status = status


class Reply(NamedTuple):
    body: bytes
    status: int = 200
    media_type: str = "application/json"

    @classmethod
    def of(cls, value: object, status: int = 200) -> "Reply":
        return cls(_JSON.encode(value).encode(errors="replace"), status)

    @classmethod
    def failure(cls, error: DorobethError) -> "Reply":
        """400 where the command line's exit status is 2, and 422 where it is 1."""
        body = Failure(error=str(error), option=error.option)
        if isinstance(error, ExhaustedError):
            body["results"] = error.results
        if isinstance(error, RuleError):
            body["option"], body["place"] = "rules", error.place._asdict()
        if isinstance(error, RefusedError):
            return cls.of(body, error.status)
        return cls.of(body, 400 if isinstance(error, OptionError) else 422)


_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
