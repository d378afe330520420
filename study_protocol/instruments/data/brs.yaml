name: Brief Resilience Scale
title: When life gets hard
citation: >-
  Smith, B. W., Dalen, J., Wiggins, K., Tooley, E., Christopher, P., & Bernard, J. (2008). The Brief Resilience Scale:
  Assessing the ability to bounce back. International Journal of Behavioral Medicine, 15(3), 194–200.
terms: Check the authors’ terms before use.
wording: stand-in  # model-written, and not validated
instructions: Think about how you usually are. How far do you agree with each statement?
response:
  kind: likert
  labels: [Disagree completely, Mostly disagree, In between, Mostly agree, Agree completely]
items:
  - A rough patch rarely keeps me down for long.
  - When the pressure is on, I can barely keep going.
  - A few days after an upset, I feel like myself again.
  - Bad news knocks me off balance, and I struggle to find my feet.
  - Looking back, I have weathered life’s storms fairly well.
  - A disappointment can stay with me for months.
scores:
  total: {method: mean, items: [1, 2, 3, 4, 5, 6], reverse: [2, 4, 6]}
