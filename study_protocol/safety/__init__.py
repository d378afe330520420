"""The study's side of the safety layer: events, check-ins, alerts, and the support that a page shows."""
