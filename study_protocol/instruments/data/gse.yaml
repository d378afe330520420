name: General Self-Efficacy Scale
title: Meeting challenges
citation: >-
  Schwarzer, R., & Jerusalem, M. (1995). Generalized Self-Efficacy scale. In Measures in Health Psychology: A User’s
  Portfolio (pp. 35–37). NFER-Nelson.
terms: Check the authors’ terms before use.
wording: stand-in  # model-written, and not validated
instructions: How much does each statement sound like you?
response:
  kind: likert
  labels: [Not like me, A little like me, Quite like me, Very much like me]
items:
  - Even the tough things give way when I keep at them.
  - Hearing “no” from someone is rarely the end of the road for me.
  - What I set out to do, I see through.
  - A sudden change of plans would not throw me.
  - In a spot I have never been in before, I am good at improvising.
  - For me, putting in the work generally pays off.
  - I keep a cool head under strain, knowing I have what it takes.
  - Where one way is blocked, I see two or three others.
  - When I land in a mess, an idea for getting out soon comes to me.
  - I feel up to what life asks of me.
scores:
  total: {method: sum, items: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}
