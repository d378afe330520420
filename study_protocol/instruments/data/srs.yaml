name: Session Rating Scale
title: Today’s conversation
citation: >-
  Duncan, B. L., Miller, S. D., Sparks, J. A., Claud, D. A., Reynolds, L. R., Brown, J., & Johnson, L. D. (2003).
  The Session Rating Scale: Preliminary psychometric properties of a "working" alliance measure.
  Journal of Brief Therapy, 3(1), 3–12.
terms: Digital use needs a licence.
wording: stand-in  # model-written, and not validated
instructions: How was today for you? There are no right answers. Mark each line wherever it feels true.
response: {kind: line, min: 0, max: 10, step: 0.1}
items:
  - text: How did you and the counselor get along?
    left: We never connected
    right: We really connected
  - text: Did the time go to the things you came for?
    left: We missed what matters to me
    right: We got to what matters to me
  - text: How was the counselor’s way of helping?
    left: Not my kind of help
    right: Just my kind of help
  - text: Looking back, how was the conversation as a whole?
    left: It left me wanting
    right: It gave me what I needed
scores:
  total: {method: sum, items: [1, 2, 3, 4], norms: A total of 36 or less is a concern.}
