# Model-written, and not clinically reviewed. To change it, copy it to macbt/distortions.yaml in the study's folder.
# A distortion's techniques are tried in the order listed, until it is known which work for a client.
techniques:
  continuum: Have them place it on a scale from 0 to 100, and name what lies between the ends.
  partial_credit: Have them name the part that went all right.
  counterexamples: Have them recall one time when it was not so.
  specifics: Have them restate it as one event, at one time and place.
  whole_picture: Have them list what else happened that they have left out.
  take_credit: Have them say what they did to bring the good thing about.
  double_standard: Have them say what they would tell a friend in the same place.
  other_explanations: Have them think of two other reasons for what the person did.
  weigh_evidence: Have them give one fact for the thought, and one against.
  probability: Have them put a percentage on the worst outcome, and name the likeliest one.
  cope_ahead: Have them say how they would cope if it did happen.
  feeling_or_fact: Have them tell what they feel from what they know.
  soften_the_rule: Have them restate the rule as a preference.
  costs_and_benefits: Have them weigh what the belief gives them against what it costs.
  define_the_label: Have them define the label, and test whether all that they do fits it.
  responsibility_pie: Have them list every cause, and give each a share before their own.
distortions:
  all_or_nothing:
    sign: sees only total success or total failure
    techniques: [continuum, partial_credit, double_standard]
  overgeneralization:
    sign: takes one event for what always or never happens
    techniques: [counterexamples, specifics, weigh_evidence]
  mental_filter:
    sign: dwells on one bad detail and misses the rest
    techniques: [whole_picture, partial_credit, double_standard]
  discounting_positives:
    sign: says that good things do not count
    techniques: [take_credit, double_standard, weigh_evidence]
  mind_reading:
    sign: is sure of what others think, without evidence
    techniques: [other_explanations, weigh_evidence, feeling_or_fact]
  catastrophizing:
    sign: expects the worst, and that it will be unbearable
    techniques: [probability, cope_ahead, counterexamples]
  emotional_reasoning:
    sign: takes a feeling as proof
    techniques: [feeling_or_fact, weigh_evidence, double_standard]
  should_statements:
    sign: holds rigid rules about what must be
    techniques: [soften_the_rule, costs_and_benefits, double_standard]
  labeling:
    sign: sums up a whole person in one harsh word
    techniques: [define_the_label, specifics, double_standard]
  personalization:
    sign: takes all the blame for what had many causes
    techniques: [responsibility_pie, other_explanations, double_standard]
