"""The one way to reach a language model.

`gateway` chooses the model for a task, fits the prompt, queues, retries and records each try. `endpoint` makes one try,
`limits` bounds it, `thinking` keeps a reasoning model's thinking out, and `refusals` reads a server's errors. What
differs between providers is data, in `providers.yaml`. What is learnt about a server, such as a parameter that it
refuses or a context that is smaller than stated, lasts until the process ends.

A call is tried three times after a time-out, a 429, a server error, or an empty or cut-off stream, and four times after
a context overflow, which halves the context. Only a known good ending makes a whole answer. A bad key, an account that
is out of credit and a content filter's refusal are not tried again.

Prose is streamed. A structured answer comes whole, except from a local model, which a reply must be able to interrupt,
and from one that thinks. Strict servers differ in what a schema may hold, so its bounds are checked on this side: a
text or list that runs over is cut, and any other breach makes the answer invalid.
"""

from core.llm.gateway import Call, Gateway, Models
from core.llm.prompt import Chat, Prompt, Templates
from core.llm.spec import ModelSpec

__all__ = ["Call", "Chat", "Gateway", "ModelSpec", "Models", "Prompt", "Templates"]
