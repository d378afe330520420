"""CA+, from "CA+: Cognition Augmented Counselor Agent Framework for Long-term Dynamic Client Engagement".

The paper's parts:

- DC1 and Algorithm 1 are in `planning.py`. It plans goals, an agenda and a sequence of actions, from the persona, the
  profile, the records, the existing plan and the client's boundaries. After each reply it looks back on whether its
  last actions worked, and writes the next two or three as free text.
- DC2 is in `documents.py`: a case conceptualization (the profile) that is revised after each reply, a dated record of
  each visit with its commitments and homework, a cumulative summary of the course, and the phase that follows from
  them.
- DC3 is in `counselor.py` and `core.knowledge`. A search offers three instruction-example pairs, and the model takes
  one only if it finds it apt.
- DC4 is in `appraisal.py`, which reads each message with the ten before it and the action in hand, and in
  `documents.py`, which keeps preferences, sensitive topics and boundaries across days. The personas are in
  `core.counselors.personas`.
- DC5's four expectations are in `prompts/system.j2`.
- Sections 4.7 and 6.2 are in `prompts/`. A reply sees the profile, the records, the goals and the agenda, and blends
  empathy and guidance. A later visit opens with a check-in and a choice of topic. A visit closes with a summary and one
  to three pieces of homework.

`thinking.py` runs the steps in order, and `memory.py` holds what they keep.

The ablations. Without `planning`, an objection changes no plan. Without `profile` there is no phase and no recall of
earlier visits, though the plan carries over. Without `empathy` there is no pathway, persona or record of preferences.
The general brief on holding a conversation, and on claiming no more than is known, stays in all of them.

When a step fails, CA+ keeps its last good notes, still replies, and lists the step under `fallbacks` in the trace. If a
visit's record could not be written, it remembers the client's longest message and its own closing message. A small
model is not asked for the appraisal, the preferences or the cumulative summary. So it keeps no boundaries, notes only
the client's problems, and stays in the first phase.

Departures from the paper:

- The prompts are our own and model-written, since the paper shows its own only as figures. Its knowledge came from
  Chinese textbooks, and our starter base is model-written and not clinically reviewed.
- In the paper, appraisal, notes and planning all come before the reply, as they do with `order: paper`. That wait would
  be a confound. So by default the reply is drafted on the current plan while the appraisal runs beside it, and is
  written again only if the client objected or has become overwhelmed. An appraisal that comes after both three seconds
  and the draft's first sentence is dropped. Notes and planning follow the reply, so a plan takes effect a turn later.
- In the default order, the record is written when a visit ends and after every tenth message of the client's, since
  nothing reads it sooner. Preferences are revised when a visit ends, and when the appraisal is missing or finds the
  client guarded, objecting or asking for a change. The paper's order does both at every turn.
- Algorithm 1 sends every objection up to the goals. We follow section 4.2.1, which does not, and the thresholds are
  ours. An objection replans the actions. The agenda is reviewed every third of a visit, going by the person's last one
  (every six turns at first), and is revised after two or more objections. Two such reviews in a row revise the goals.
- The agenda is also revised when it is used up, or when the planner finds that something matters more. The goals are
  also looked at again after each visit and in a new phase, and the model is asked to keep them unless something lasting
  has changed.
- The paper gives no rule for a complete profile. Ours is that the share `middle_phase_at` of its sections are known
  well enough, by the model's own judgment, after at least eight messages from the client. The ending phase begins when
  a visit's record shows the goals met, and the study's last visit is planned as an ending whatever the phase.
- Feedback, emotion and receptiveness are three labels from one call, with no sentiment score, so that they are in by
  the time the draft has a sentence.
- Retrieval uses embeddings, so that it delays no reply, where the paper has a model write labels from the last ten
  messages and the profile. It searches on the client's last message and the next action, or their problems if there is
  no action. In the default order that is done with the planning, a turn ahead, and afresh for a reply that is redone.
- A book's passage becomes its pairs in one call, where the paper takes two.
- A prompt holds the last five records in full, and the cumulative summary stands for the earlier ones, so that prompts
  do not grow with the course.
- It is told to ask about safety when there are signs of risk, which the paper leaves out of its scope.
- Only the client ends a visit, so the summary and homework come when they tap Finish.
- A persona works in a school's manner, and never speaks as Albert Ellis or any other person.
"""

from core.counselors.caplus.counselor import CAPlus

__all__ = ["CAPlus"]
