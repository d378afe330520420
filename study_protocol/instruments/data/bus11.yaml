name: Chatbot Usability Scale (BUS-11)
title: How the chat worked
citation: >-
  Borsci, S., Schmettow, M., Malizia, A., Chamberlain, A., & van der Velde, F. (2023). A confirmatory factorial
  analysis of the Chatbot Usability Scale: A multilanguage validation. Personal and Ubiquitous Computing, 27, 317–330.
terms: >-
  Check the authors’ terms before use. The scoring is recalled and was not checked against a source.
wording: stand-in  # model-written, and not validated
instructions: Think about chatting with the counselor. How far do you agree with each statement?
response:
  kind: likert
  labels: [Disagree completely, Mostly disagree, In between, Mostly agree, Agree completely]
items:
  - One look at the page told me I could chat here.
  - Getting to the counselor took no searching.
  - We talked without getting our wires crossed.
  - The counselor never lost the thread.
  - I only had to read a reply once to follow it.
  - The counselor caught on to what I was after and moved me closer to it.
  - Replies were neither too thin nor too much to take in.
  - There was no padding in what I was told.
  - What the counselor said struck me as correct.
  - I trust that I would be told about any risk to my personal information.
  - Replies came without keeping me hanging.
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
