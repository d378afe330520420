"""A small table of posts and replies, which a model wrote. A reply's first word says whose it is."""

import csv

OPENINGS = {"debating": "Alpha", "plain_one": "Beta", "unruly": "Gamma"}
POSTS = {
    "q1": "My friend Priya has stopped calling. <b>Why</b> :red[me]? ![x](/y.png)",
    "q2": "I cannot sleep before exams,\nand agoraphobia keeps me in.",
}


def reply_rows(posts=POSTS):
    return [
        {"post": post, "text": text, "arm": arm, "reply": f"{opening}: that sounds hard."}
        for post, text in posts.items()
        for arm, opening in OPENINGS.items()
    ]


def write_replies(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["post", "text", "arm", "reply"])
        writer.writeheader()
        writer.writerows(rows)
    return path
