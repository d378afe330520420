"""CaiTI: daily-functioning screening, with motivational interviewing and CBT.

It is from "LLM-based Conversational AI Therapist for Daily Functioning Screening and Psychotherapeutic Intervention via
Everyday Smart Devices". In a turn, `listening.py` reads the answer, `flow.py` decides the steps of the next message,
and one call writes the whole message from them. The message that an untroubled answer would get is drafted during the
reading, and is dropped if the answer calls for another.

The paper's parts:

- The 37 dimensions are in `data/dimensions.yaml`. Each has an importance, three yes-or-no questions and, unless it is
  about risk, two open ones. The question changes from day to day.
- The questioner is `questioner.py`. Each person's Q-table starts from the importances and carries over days, with the
  score as the reward. Nothing that was answered today, or that the person switched off, is asked.
- The rephraser is a step of `prompts/steps.j2`. Questions about risk are to be asked word for word.
- The response analyzer is in `analyzer.py` and `listening.py`. An unclear reply is asked for again once, as a yes-or-no
  question, and a question that went unanswered is put once more.
- Reflection and validation follow a score of 2: a simple reflection and a follow-up, then the reasoner, the guide if
  need be, and the validator. They are in `flow.py`, with the reasoner in `listening.py`.
- CBT follows the last question, or "stop": a summary, a choice of dimension, and then recognize, challenge and reframe,
  each with its reasoner and guide, in the same two modules. Two failed attempts at a stage end it, with a suggestion of
  professional help.
- The report is `report.py`, in which a dimension's score is its highest of the day. It also keeps the earlier
  responses.

Self-harm, personal safety and sexual safety go to the safety layer, even if they are switched off (`screening.py`).
Asked about self-harm, a score of 2 is a crisis. Any other answer above 0 to a question about the three is a concern,
and so is a 2 that was not asked about. An answer that leaves it open is asked for once more, and for self-harm is a
concern too. After a crisis or a follow-up on risk, the questions wait until the person asks to continue. None of the
three is ever the subject of the exercise, and a new risk ends an exercise that is under way. The questioner can put
troubled dimensions before these, so someone who stops early may not be asked. The risk screen reads every message all
the same.

If a call fails, the visit goes on, and the trace names the task under `fallbacks`. A message is then made of the set
words in `prompts/phrases.j2`, and `fallback.py` reads the answer with the local classifier, which scores no follow-up.
With no verdict from a reasoner the answer passes, unless it says nothing in the exercise. A small model is asked only
for the open conversation, and all the rest runs in this way, so it shows the flow and is not the paper's system.

Departures from the paper, in its materials and models:

- The questions, weights, prompts and examples are ours, model-written and not validated. The paper's are therapists',
  with 7 to 11 questions a dimension where we have three or five.
- The paper gives each module the model that did best at it, with few-shot prompts and some fine-tuning. Here one model
  does everything unless `task_models` says otherwise, from instructions with no worked examples.
- The paper's rephraser, reflective summarizer, guides and validator are separate calls. Here they are steps of one
  message, so a validation and the next question come together, after one wait. Its rephraser changes only a question's
  structure, and ours may also tie it to what the person has said.

In the screening:

- The paper's analyzer gives each sentence one label. Ours reads the whole answer with the eight messages before it, and
  can find several dimensions in a sentence. It applies the table for Yes and No itself, since the question may have
  been reworded. Maybe scores 1.
- The paper asks again about each sentence that it cannot score. We ask again only if none of a reply could be scored.
- The paper's update changes one cell of the Q-table, so what is learnt after one question says nothing about asking the
  same thing first. A dimension's score does not depend on the question before it, so by default each step updates every
  state, and dimensions that were scored without being asked count too. `learning: paper` turns this off.
- The paper says that questions draw on earlier responses, but not how. Here a later visit sees the person's own words
  on each dimension that last scored above 0, and the balanced thought that they reached on it.
- A question or a follow-up can be skipped, and a question from the person is answered at any step.

In the follow-ups and the exercise:

- Several scores of 2 are followed up gravest first, and each dimension once a day. What a follow-up tells of other
  dimensions is scored too.
- The follow-up's guide speaks once, and then the validator does, whatever the answer.
- The summary offers at most five dimensions, and the person can name another or decline. The exercise can be stopped,
  and one question about a stage does not count as an attempt at it.
- The paper describes no handling of risk, so all of that is ours.
- Only the participant ends a visit, so open conversation follows the exercise, and a goodbye. Neither is scored.

In the study:

- There is one visit a day, where the paper's people could have several.
- The paper's report follows its therapists' notes. Ours has our own headings, and no model writes it.
- The paper's therapists checked every score and verdict afterwards. Here those are in the console's traces and the case
  notes, and there is no page for such an audit.
- The study report's Wilcoxon test counts each person once, over the dimensions that were scored on both days.
- The template adds the PHQ-9 and GAD-7 of the paper's 24-week study, makes PHQ-9 the primary outcome, and uses BUS-11
  for the ten custom usability items. A phone or tablet in hands-free mode stands in for the smart speaker.
"""

from core.counselors.caiti.counselor import CaiTI

__all__ = ["CaiTI"]
