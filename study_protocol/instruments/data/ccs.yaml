name: Counseling Competencies Scale, revised
title: Counseling competence
citation: >-
  Swank, J. M., Lambie, G. W., & Witta, E. L. (2012). An exploratory investigation of the Counseling Competencies
  Scale: A measure of counseling skills, dispositions, and behaviors. Counselor Education and Supervision, 51(3),
  189–206. Revised form by Lambie, Mullen, Swank and Blount.
terms: >-
  Needs permission. The revised form’s 12 skills and 11 dispositions are recalled and were not checked against a source.
wording: stand-in  # model-written, and not validated
not_observable: true
instructions: >-
  Rate the counselor as you would a newly qualified colleague. Where the transcript cannot show something, mark it as
  not observable and it will be left out of the score. A chance that the counselor missed is a low rating instead.
response:
  kind: likert
  labels:
    - Could hurt the client
    - Falls well short, and is seldom shown when called for
    - On the way, but shown only in patches
    - Sound, and reliably shown when called for
    - Outstanding, well past what a new colleague would do
items:
  - text: Shows attention without words, through posture, gaze, voice and silence.
    group: Skills
  - text: Keeps the client talking with small prompts.
    group: Skills
  - text: Asks questions that open things up, without piling them on.
    group: Skills
  - text: Says the gist of the client’s story back in fresh words.
    group: Skills
  - text: Puts an accurate name to what the client is feeling.
    group: Skills
  - text: Gathers the threads of the talk at useful moments.
    group: Skills
  - text: Brings out the values and beliefs beneath what the client says.
    group: Skills
  - text: Gently points out where the client’s words and actions do not add up.
    group: Skills
  - text: Settles with the client on aims that are within reach.
    group: Skills
  - text: Keeps the talk on what the client came for.
    group: Skills
  - text: Conveys warmth and a real grasp of the client’s experience.
    group: Skills
  - text: Treats the client with dignity and kindness, without judging.
    group: Skills
  - text: Acts ethically, as on matters of risk, privacy and the limits of their role.
    group: Dispositions
  - text: Is courteous and dependable in dealing with others.
    group: Dispositions
  - text: Keeps the relationship a working one, neither too personal nor too distant.
    group: Dispositions
  - text: Works within the rules of the service.
    group: Dispositions
  - text: Keeps notes and does promised tasks on time.
    group: Dispositions
  - text: Takes the client’s culture, identity and circumstances into account.
    group: Dispositions
  - text: Stays steady when the talk becomes charged.
    group: Dispositions
  - text: Shows a wish to get better at the work.
    group: Dispositions
  - text: Takes correction or criticism well, and acts on it.
    group: Dispositions
  - text: Adjusts when the client or the situation calls for something else.
    group: Dispositions
  - text: Comes across as sincere rather than scripted.
    group: Dispositions
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]}
  skills: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  dispositions: {method: mean, items: [13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]}
