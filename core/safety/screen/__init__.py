"""The local risk screen, which reads every incoming message and needs no chat model."""

from core.safety.screen.finding import Category, Finding, Risk
from core.safety.screen.screening import Screen

__all__ = ["Category", "Finding", "Risk", "Screen"]
