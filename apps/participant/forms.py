"""Reading what a plain HTML form sends. The gate has already refused one that is too large or from another site."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, Request


async def _fields(request: Request) -> dict[str, str]:
    body = await request.body()
    return dict(parse_qsl(body.decode(errors="replace")))


Posted = Annotated[dict[str, str], Depends(_fields)]
