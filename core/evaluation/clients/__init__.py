"""Simulated clients: who they are, and how they talk."""

from core.evaluation.clients.client import SimulatedClient
from core.evaluation.clients.persona import ClientPersona, read_personas, shipped_personas

__all__ = ["ClientPersona", "SimulatedClient", "read_personas", "shipped_personas"]
