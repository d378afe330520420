# A small model does not keep to the question that it is given, and its verdicts are near chance.
# That leaves it the open conversation, where any fitting question will do.
not_asked:
  - analyze
  - choose
  - rv_reasoner
  - recognize_reasoner
  - challenge_reasoner
  - reframe_reasoner
  - open
  - rephrase
  - simple_reflection
  - risk
  - rv_guide
  - rv_validator
  - summary
  - exercise
  - recognize_guide
  - challenge_guide
  - reframe_guide
  - close
