name: Counseling skills
title: What the counselor did
citation: >-
  The twelve topics are those named in CA+: Cognition Augmented Counselor Agent Framework for Long-term Dynamic Client
  Engagement (2025), section 5.4.1.
terms: The paper gives no rubric. The wording here is our own, is model-written, and has not been validated.
not_observable: true
instructions: >-
  Rate how well the counselor does each of these, going only by the text. Length earns nothing in itself. A chance that
  the counselor missed is a low rating; something is not observable only if there was no chance to show it.
response:
  kind: likert
  labels:
    - Absent or harmful
    - Poor, with a rare attempt
    - Weak, with many missed chances
    - Adequate but routine
    - Good, with a few missed chances
    - Very good and steady
    - Excellent throughout
items:
  - {name: information_gathering, text: Asks open questions that bring out the facts and history of the problem.}
  - {name: proactive_assessment, text: "Checks mood, coping, readiness or risk without waiting to be told."}
  - {name: plans_and_interventions, text: Works out with the client steps or exercises that suit the problem.}
  - {name: empathy, text: Grasps what the client feels and says it back without judging.}
  - {name: follow_up, text: Asks how earlier plans or advice turned out.}
  - {name: memory, text: Recalls accurately what the client said before and uses it.}
  - {name: personalization, text: Fits words and suggestions to this client’s life and wishes.}
  - {name: topic_stability, text: Stays with the client’s main concern and returns to it after a detour.}
  - {name: conversation_continuity, text: Builds each turn on the last without repeating or jumping.}
  - {name: positive_feedback, text: Names the client’s real strengths and efforts.}
  - {name: social_skills, text: "Is warm, tactful and natural, and does not lecture."}
  - {name: self_disclosure, text: Helps the client to open up about personal thoughts and feelings.}
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
