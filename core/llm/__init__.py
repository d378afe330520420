"""The one way to reach a language model."""

from core.llm.gateway import Call, Gateway, Models
from core.llm.prompt import Chat, Prompt, Templates
from core.llm.spec import ModelSpec

__all__ = ["Call", "Chat", "Gateway", "ModelSpec", "Models", "Prompt", "Templates"]
