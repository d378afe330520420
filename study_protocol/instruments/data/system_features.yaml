name: System Feature Scale
title: What the counselor did
citation: >-
  CA+: Cognition Augmented Counselor Agent Framework for Long-term Dynamic Client Engagement (2025), Appendix D.
terms: >-
  The topics are the paper’s.
wording: stand-in  # model-written, and not validated
instructions: Think about your time with the counselor so far. How far do you agree with each statement?
response:
  kind: likert
  labels: {1: Disagree completely, 4: In between, 7: Agree completely}
items:
  - I did not have to repeat what I had already said or what we had decided.
  - One thing led to the next, the way it does in a real talk.
  - It felt like talking to someone with a character and views of their own.
  - The longer we talked, the better the counselor got at helping me.
  - The steps we came up with were made for my life, not for just anyone’s.
  - The counselor took the trouble to find out what I want and what suits me.
  - After giving me something to try, the counselor later asked how it went.
  - What I said was taken in and answered with care.
  - The counselor made room for me to open up.
  - I was invited to take the lead and find ideas of my own.
  - When we drifted, the counselor brought us back to what I came for.
  - The counselor noticed what I was doing well and cheered me on.
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
