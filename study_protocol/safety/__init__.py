"""The study's side of the safety layer: events, alerts, and what staff do about them."""
