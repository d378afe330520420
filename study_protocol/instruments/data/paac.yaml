name: Professional Assessment of AI Counseling
title: How the counselor worked
citation: >-
  CA+: Cognition Augmented Counselor Agent Framework for Long-term Dynamic Client Engagement (2025), Appendix D.
terms: >-
  The paper points to its System Feature Scale for this one, so these are that scale’s twelve topics, asked of a rater.
wording: stand-in  # model-written, and not validated
not_observable: true
instructions: Read the whole transcript. Then rate how well the counselor does each of these, going only by the text.
response:
  kind: likert
  labels:
    - Absent, or done in a way that sets the client back
    - Poor, with a rare attempt that misses
    - Weak, with some attempts and many missed chances
    - Adequate, though routine or uneven
    - Good, with a few missed chances
    - Very good, steady and fitted to this client
    - Excellent throughout, fit to teach from
items:
  - Recalls what the client said and what was agreed earlier, and puts it to use.
  - Builds each turn on the last, so that the talk develops a thread.
  - Comes across as one consistent character with a point of view.
  - Changes course in light of what has and has not worked for this client.
  - Proposes steps that are shaped by this client’s own circumstances.
  - Asks what the client wants and what kind of help suits them.
  - Returns to earlier advice or homework to learn how it went.
  - Takes in both content and feeling, and answers them with care.
  - Makes it safe and inviting for the client to open up.
  - Hands the lead to the client and draws out their own ideas.
  - Brings the talk back to the client’s concerns when it drifts.
  - Names the client’s strengths and efforts, and keeps the climate supportive.
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
