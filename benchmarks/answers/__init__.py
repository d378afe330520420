"""What the scripted server answers each counselor, by the name of the schema, at the length that a model writes."""
