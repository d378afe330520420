"""Simulated clients: who they are, and how they talk."""

from core.clients.client import SimulatedClient
from core.clients.persona import ClientPersona, read_personas, shipped_personas

__all__ = ["ClientPersona", "SimulatedClient", "read_personas", "shipped_personas"]
