"""Work that needs no participants: simulation, evaluating arms, and training."""
