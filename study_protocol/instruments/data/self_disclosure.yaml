name: Self-disclosure Scale
title: What you shared
citation: >-
  After the self-disclosure measure in
  CA+: Cognition Augmented Counselor Agent Framework for Long-term Dynamic Client Engagement (2025),
  which credits Rubin et al. (2020).
terms: >-
  The paper’s items are unpublished, so the number of items and their topics are this project’s.
wording: stand-in  # model-written, and not validated
instructions: Think about what you told the counselor today. Sharing a little is just as fine as sharing a lot.
response:
  kind: likert
  labels: [Disagree completely, Mostly disagree, In between, Mostly agree, Agree completely]
items:
  - I let the counselor see how I really feel.
  - I brought up things I usually keep to myself.
  - I told it as it is, even the parts I am not proud of.
  - I went into detail about my own life.
  - I said what was on my mind without holding back.
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5]}
