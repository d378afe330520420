"""MACBT: five agents that keep to CBT's stages, over a memory of a client's cognitive distortions."""

from core.counselors.macbt.counselor import MACBT

__all__ = ["MACBT"]
