"""Reading what a plain HTML form sends. The gate has already refused one that came from another site."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, HTTPException, Request

from apps.gate import read_body


async def _fields(request: Request) -> dict[str, str]:
    if (body := await read_body(request)) is None:
        raise HTTPException(413)
    return dict(parse_qsl(body.decode(errors="replace")))


Posted = Annotated[dict[str, str], Depends(_fields)]
