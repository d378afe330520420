name: Working Alliance Inventory, Short Revised
title: Working with the counselor
citation: >-
  Hatcher, R. L., & Gillaspy, J. A. (2006). Development and validation of a revised short version of the Working
  Alliance Inventory. Psychotherapy Research, 16(1), 12–25.
terms: Needs permission.
wording: stand-in  # model-written, and not validated
instructions: Think about your conversations with the counselor so far. How much of the time is each of these true?
response:
  kind: likert
  labels: [Hardly ever, Now and then, About half the time, Most of the time, All the time]
items:
  - I come away with a better idea of what I could do differently.
  - Our talks show me sides of my situation that I had not seen.
  - The counselor seems glad to have my company.
  - I get a real say in what we aim for.
  - We each take the other seriously.
  - The two of us are pulling in the same direction.
  - I matter to the counselor as a person.
  - We see eye to eye on what should come first.
  - The counselor would stay on my side even if I slipped up.
  - The things we try together are getting me somewhere.
  - We share a picture of what “better” would look like for me.
  - How we are going about this makes sense to me.
scores:
  total: {method: sum, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  task: {method: sum, items: [1, 2, 10, 12]}
  bond: {method: sum, items: [3, 5, 7, 9]}
  goal: {method: sum, items: [4, 6, 8, 11]}
