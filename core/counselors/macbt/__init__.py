"""MACBT: five agents that keep to CBT's stages, over a memory of a client's cognitive distortions.

It is from "MACBT: A Multi-Agent Cognitive Behavioral Therapy Decision Support System with Longitudinal Memory". That
paper's corpus and fine-tuning are in `study_protocol.lab.training`.

The paper's parts:

- The navigator is `navigator.py`. It reads the stage so far, and says whether its goal is met or should be set aside.
  The order is assessment, Socratic questioning, restructuring, experiment and consolidation.
- The four agents that speak are in `agents.py`, with a brief for each stage in `prompts/`. The Socratic agent also does
  the assessment, and the monitoring agent the consolidation and the goodbye.
- The static prompt is `prompts/system.j2`: the role, the manner and the safety limits, and then the profile, the last
  three experiments and the plan.
- The dynamic prompt is `prompts/reply.j2`, filled by `focus.py`: the stage, the target, up to three other distortions
  heard today and up to five insights. In restructuring it adds the techniques to use and to avoid.
- The hand-off is in `counselor.py`. A request for a doctor's or lawyer's advice, or a symptom that needs a doctor, is
  passed on, and the clinician gets a concern that pages nobody.
- The ten distortions, with three techniques each, are in `distortions.yaml`.
- Basic Memory and CD Memory are in `memory.py`, and `noticing.py` adds up to four insights and five distortions from
  each message. Insights are found again by their likeness to the newest message or the target.
- The monitor is `monitor.py`. After a visit it rescores the distortions and techniques that came up, records how
  earlier experiments went, writes down a new one, revises the patient profile, and writes the progress, a plan and any
  caution.
- What the clinician gets is in `reports.py` and `drafting.py`.

The target is the distortion with the highest priority, αr + βf + γs, over earlier visits. Recency is 1 / (1 + planned
visits since), and frequency is the count over the commonest one's. Severity is the mean of the monitor's latest rating
and of whatever was heard after it, over 5. A technique's efficacy is the share of the paper's three signs that the
client showed: a shift of attitude, feeling better, and willingness to try. Techniques with a mean above 0.5 are
recommended first, and an untried one counts as 0.5. One below 0.3 is to be avoided. The monitor's score replaces those
given during the visit, and a clinician's correction outranks both.

When a step fails, the reply still comes, memory keeps what it had, and the trace lists the step under `fallbacks`. With
no navigator, it moves on after three turns, and a short list of phrases brings a hand-off or a goodbye. With no
detection it goes by the `cues` in `distortions.yaml`, and such a record has severity 1 and is not exported as a score.
A small model always runs in this way, writes no profile or plan, and hands off in set words.

Departures from the paper:

- It talks with participants, so that it can be an arm. The paper's output is only a draft for a clinician, as here in
  `drafting.py`.
- The paper's model is a fine-tuned Qwen3-14B, in Chinese. Here any model can be used, in any language.
- The paper prints no prompts, and names only three of its ten distortions and their techniques. The prompts, the rest
  of the list, the stages' goals, the severity scale and the profile's sections are ours. They are model-written and not
  clinically reviewed.
- The paper gives no weights, normalization or thresholds, so those above are ours. α, β and γ are 0.3, 0.3 and 0.4, so
  that a grave thought said once can come first.
- The limit of 40 characters is the paper's for its corpus. Here it is asked for, as about 30 words outside Chinese, and
  never enforced, since nothing is cut from what a model wrote. A message may take twice that to answer a question, give
  a reason or sum up, and a hand-off may be longer.
- The navigator reads beside the draft, so that the wait does not tell the arm. The draft is redone unless the stage
  simply goes on, and a verdict that comes after both three seconds and the draft's first sentence is dropped.
- The navigator never ends a visit, since only the client does. It holds the stage when the client objects or is
  leaving, can set aside a stage that the client declines, and goes back to assessment for a new problem. Consolidation
  lasts until there is one.
- A hand-off is in the model's own words, where the paper has a set message. A crisis goes to the safety layer as in
  every arm, and a message that it answers is not read for distortions or insights.
- Memory is updated after the reply, off the client's clock, so it takes effect a turn later. Distortions are found by a
  call of their own, and not by the restructuring agent.
- On a first visit the target is worked out at each turn, since there are no earlier records. An agent stays with the
  thought that the client brings, even if it is not the target.
- The agents see today's conversation as well as the insights. Of earlier visits they see only the memory.
- During a visit, efficacy is scored only in restructuring, once a technique has run its course. The monitor adds
  techniques that were used in other stages.
- So that it stays bounded, memory keeps 40 insights, of which the commonest kind gives way first, the latest plan, and
  the latest 200 of each other record. Only the last three experiments are followed up.
"""

from core.counselors.macbt.counselor import MACBT

__all__ = ["MACBT"]
