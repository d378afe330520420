name: System Usability Scale
title: Using this chat
citation: >-
  Brooke, J. (1996). SUS: A "quick and dirty" usability scale. In Usability Evaluation in Industry (pp. 189–194).
  Taylor & Francis.
terms: >-
  © Digital Equipment Corporation; free to use with acknowledgement.
wording: stand-in  # model-written, and not validated
instructions: Think about what this chat was like to use. How far do you agree with each statement?
response:
  kind: likert
  labels: [Disagree completely, Mostly disagree, In between, Mostly agree, Agree completely]
items:
  - I can see this chat becoming a regular part of my week.
  - There was more going on here than there needed to be.
  - Chatting here took hardly any effort.
  - Without someone good with computers beside me, I would get stuck.
  - Everything here felt like part of one whole.
  - Things kept working one way here and another way there.
  - A friend trying this for the first time would be up and running in minutes.
  - Even simple things felt like a chore here.
  - At every step, I was sure of what I was doing.
  - Getting started meant a good deal of figuring things out.
scores:
  total:
    method: sum
    items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
    reverse: [2, 4, 6, 8, 10]
    from_zero: true
    multiplier: 2.5
    norms: The average across products is 68.
