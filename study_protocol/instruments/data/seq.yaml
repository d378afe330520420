name: Session Evaluation Questionnaire
title: The conversation, and how you feel now
citation: >-
  Stiles, W. B., Reynolds, S., Hardy, G. E., Rees, A., Barkham, M., & Shapiro, D. A. (1994). Evaluation and
  description of psychotherapy sessions by clients using the Session Evaluation Questionnaire and the Session Impacts
  Scale. Journal of Counseling Psychology, 41(2), 175–185.
terms: >-
  Check the authors’ terms before use. The scoring key is recalled and was not checked against a source.
wording: stand-in  # model-written, and not validated
instructions: Each row runs between two opposites. Choose the point that comes closest for you.
response: {kind: bipolar, min: 1, max: 7}
items:
  - {left: Went poorly, right: Went well, group: Looking back on the conversation}
  - {left: An uphill climb, right: Came naturally, group: Looking back on the conversation}
  - {left: Time well spent, right: A waste of time, group: Looking back on the conversation}
  - {left: Stayed on the surface, right: Got to the heart of things, group: Looking back on the conversation}
  - {left: Laid-back, right: Strained, group: Looking back on the conversation}
  - {left: Something to get through, right: Something to enjoy, group: Looking back on the conversation}
  - {left: Gave me a lot, right: Gave me nothing, group: Looking back on the conversation}
  - {left: Left no mark, right: Made a real impact, group: Looking back on the conversation}
  - {left: One to remember, right: Like any other chat, group: Looking back on the conversation}
  - {left: Kept stalling, right: Flowed along, group: Looking back on the conversation}
  - {left: Put me at ease, right: Made me squirm, group: Looking back on the conversation}
  - {left: In good spirits, right: Feeling low, group: Your mood at this moment}
  - {left: Annoyed, right: Content, group: Your mood at this moment}
  - {left: On the go, right: At rest, group: Your mood at this moment}
  - {left: In two minds, right: Clear in my mind, group: Your mood at this moment}
  - {left: Mellow, right: Buzzing, group: Your mood at this moment}
  - {left: Sure of myself, right: Scared, group: Your mood at this moment}
  - {left: Warm toward people, right: Cold toward people, group: Your mood at this moment}
  - {left: In low gear, right: In high gear, group: Your mood at this moment}
  - {left: Ready for action, right: Ready to sit back, group: Your mood at this moment}
  - {left: Subdued, right: Stirred up, group: Your mood at this moment}
scores:
  depth: {method: mean, items: [3, 4, 7, 8, 9], reverse: [3, 7, 9]}
  smoothness: {method: mean, items: [2, 5, 6, 10, 11], reverse: [5, 11]}
  positivity: {method: mean, items: [12, 13, 15, 17, 18], reverse: [12, 17, 18]}
  arousal: {method: mean, items: [14, 16, 19, 20, 21], reverse: [14, 20]}
