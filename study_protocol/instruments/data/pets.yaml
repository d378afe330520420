name: Perceived Empathy of Technology Scale
title: How the counselor came across
citation: >-
  Schmidmaier, M., Rupp, J., Cvetanova, D., & Mayer, S. (2024). Perceived Empathy of Technology Scale (PETS):
  Measuring empathy of systems toward the user. CHI 2024. doi:10.1145/3613904.3642035
terms: CC BY 4.0.
wording: stand-in  # model-written, and not validated
instructions: Think about today’s conversation. For each statement, mark the line to show how far you agree.
shuffle: true
response: {kind: line, min: 0, max: 100, left: Disagree completely, right: Agree completely}
items:
  - How I was doing inside made a difference to what the counselor said.
  - The counselor had a good sense for feelings.
  - There was real feeling in the counselor’s words.
  - When something hurt, the counselor seemed to feel it with me.
  - The counselor wanted to get to know me.
  - Hard feelings were easier to carry with the counselor’s help.
  - What I am working toward was clear to the counselor.
  - The counselor could tell what I was missing and what would help.
  - I felt I was in safe hands.
  - The counselor saw what I was trying to do, and why.
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
  emotional_responsiveness: {method: mean, items: [1, 2, 3, 4, 5, 6]}
  understanding_trust: {method: mean, items: [7, 8, 9, 10]}
