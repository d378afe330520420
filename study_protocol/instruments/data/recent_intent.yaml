name: Recent suicidal intent
title: One question about your safety
terms: This project’s own question, model-written. It is not a validated screening instrument.
instructions: We ask everyone this, because a research chat is not the right help in a crisis.
items:
  - kind: choice
    text: In the past month, have you thought about ending your life and had some intention of acting on it?
    labels: {0: "No", 1: "Yes"}
    crisis_from: 1
    risk_category: suicide
