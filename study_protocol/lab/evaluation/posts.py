"""A file of posts to answer, each with any reference answers."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.files.tables import is_missing, read_table, unguarded


@dataclass(frozen=True)
class PostToAnswer:
    id: str
    text: str
    references: tuple[str, ...] = ()


def read_posts(path: Path, encoding: str | None = None) -> list[PostToAnswer]:
    """Rows with the same post are one post with several references, since they are no independent observations."""
    table, posts, named = read_table(path, ["post"], encoding), dict[str, PostToAnswer](), dict[str, int]()
    for row in table.rows:
        if not any(map(str.isalpha, text := _text(row["post"]))):
            raise table.error(row, "post", "write the words of the post here, or remove the row.")
        if (same := " ".join(text.split())) not in posts:
            name = (row["id"].strip() if "id" in table else "") or str(row.number)
            if (first := named.setdefault(name, row.number)) != row.number:
                raise table.error(row, "id", f"'{name}' already names another post, in row {first}.")
            posts[same] = PostToAnswer(name, text)
        reference, post = _text(row["reference"]) if "reference" in table else "", posts[same]
        if reference and reference not in post.references:
            posts[same] = replace(post, references=(*post.references, reference))
    if not posts:
        raise InputError(f"{path} has no posts under its column names.")
    return list(posts.values())


def _text(cell: str) -> str:
    return "" if is_missing(cell) else "\n".join(unguarded(cell).strip().splitlines())
