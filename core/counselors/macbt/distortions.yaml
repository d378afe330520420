# Model-written, and not clinically reviewed. To change it, copy it to macbt/distortions.yaml in the study's folder.
# A distortion's techniques are recommended in the order listed, until it is known which work for a client.
# Cues are used only while no model reads the message: a word that starts with one is taken for that distortion.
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
    cues: [total failure, complete failure, be perfect, ruined, anything right, all or nothing]
    techniques: [continuum, partial_credit, double_standard]
  overgeneralization:
    sign: takes one event for what always or never happens
    cues: [I always, I never, I'll never, every time, nobody ever, no one ever, nothing ever]
    techniques: [counterexamples, specifics, weigh_evidence]
  mental_filter:
    sign: dwells on one bad detail and misses the rest
    cues: [all I can, only thing, keep thinking, keep going over, stop thinking]
    techniques: [whole_picture, partial_credit, double_standard]
  discounting_positives:
    sign: says that good things do not count
    cues: [not count, doesn't count, don't count, luck, fluke, just being, anyone could]
    techniques: [take_credit, double_standard, weigh_evidence]
  mind_reading:
    sign: is sure of what others think, without evidence
    cues: [must think, they think, thinks I, think I'm, hates me, hate me, judging, laughing at]
    techniques: [other_explanations, weigh_evidence, feeling_or_fact]
  catastrophizing:
    sign: expects the worst, and that it will be unbearable
    cues: [what if, end up, disaster, worst, unbearable, going to lose]
    techniques: [probability, cope_ahead, counterexamples]
  emotional_reasoning:
    sign: takes a feeling as proof
    cues: [feel like a, so it must, so I must]
    techniques: [feeling_or_fact, weigh_evidence, double_standard]
  should_statements:
    sign: holds rigid rules about what must be
    cues: [I should be, I should have, I ought, I must, supposed to be]
    techniques: [soften_the_rule, costs_and_benefits, double_standard]
  labeling:
    sign: sums up a whole person in one harsh word
    cues: [idiot, stupid, loser, failure, useless, worthless, pathetic, burden, fraud]
    techniques: [define_the_label, specifics, double_standard]
  personalization:
    sign: takes all the blame for what had many causes
    cues: [my fault, because of me, blame, if only I]
    techniques: [responsibility_pie, other_explanations, double_standard]
