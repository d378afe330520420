name: Attention check
title: One more question
terms: This project’s own question, model-written.
items:
  - kind: likert
    text: To show that you are reading along, please choose “Mostly disagree” here.
    labels: [Disagree completely, Mostly disagree, In between, Mostly agree, Agree completely]
    expected: 2
scores:
  passed: {method: check, items: [1]}
