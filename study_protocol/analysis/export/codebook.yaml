# The columns that every study's export has, in order. Those of its own questionnaires follow them.
# A column with a unit or with numbered labels is a number, and `unit: time` is a time.
# A column with nothing after its name is as in the first table that has it. ROW says what a table's row is.
participants:
  ROW: A row is a person.
  participant: {meaning: The person's pseudonym}
  kind:
    meaning: What kind of participant this is
    labels: {real: Joined the live study, pilot: Tried the study out, simulated: Not a person, imported: From a file}
  arm: {meaning: The person's arm}
  status:
    meaning: Where the person stands with the study's outcomes, whatever their use of the counselor
    labels:
      invited: Has not answered the consent form
      declined: Said no to the consent form
      consented: Has not finished the intake and pre-test
      screened_out: Was not eligible
      active: "Has an arm, and visits or an assessment to come"
      paused: Paused by the clinician
      completed: "Gave the last assessment. In a study with none, finished the last visit, or in free use any"
      withdrawn: Chose to leave
      dropped_out: Lost to follow-up. Their time ran out before they had completed
      turned_away: Came when the study was full or had reached its spending limit
  counselor_use:
    meaning: Whether they kept using the counselor, whatever outcomes they gave. Empty if they were erased or imported
    labels:
      no_counselor: Their arm has none
      not_started: Has not written to it
      under_way: Has begun, and has visits to come
      to_the_end: Came to their last visit, or in free use in its last seven days
      stopped_coming: Began, and did not come to the end
      asked_to_stop: Stopped the chats or withdrew while visits remained
  reason:
    meaning: Why they stopped the chats or withdrew, if they said
    labels:
      no_time: Not enough time
      not_helpful: Not helpful
      felt_worse: Felt worse
      feeling_better: Feeling better
      privacy: Worried about privacy
      technical: Technical trouble
      other: Another reason
  reason_text: {meaning: What they added in their own words}
  assessments_done: {meaning: "Assessments completed, the post-test included", unit: assessments}
  assessments_missed: {meaning: Assessments that closed before they were completed, unit: assessments}
  erased: {meaning: Their data have been erased, labels: &yes_no {0: "No", 1: "Yes"}}
  randomized: {meaning: "The arm was drawn by the study, not chosen or imported", labels: *yes_no}
  chosen_role: {meaning: The persona that they chose}
  time_zone: {meaning: The zone in which their days are counted. Empty unless the manifest says exact_times}
  consent_version: {meaning: Identifies the text that they last agreed to}
  consented_at: {meaning: When they first agreed, unit: time}
  completion_code: {meaning: The code that they were shown on completing}
  visits: {meaning: "Visits begun, other than after a waitlist", unit: visits}
  visits_done: {meaning: Those that were finished with their questionnaires, unit: visits}
  visits_after_waitlist: {meaning: Visits begun after a waitlist. Empty in an arm with a counselor, unit: visits}
  days_used: {meaning: "Visits in which they wrote something. Empty with no counselor", label: Days used, unit: days}
  total_minutes: {meaning: The sum of their minutes_without_waiting, label: Total minutes without waiting, unit: minutes}
  failed_checks: {meaning: Attention checks failed, unit: checks}
  short_days: {meaning: Finished conversations that were shorter than the protocol asks, unit: days}
  straight_lined: {meaning: Forms with the same answer to items that run in opposite directions, unit: forms}
  missed_days: {meaning: Visits gone by without being finished. Empty in free use and with no counselor, unit: days}
  flag_attention: {meaning: Failed more attention checks than the protocol allows, labels: *yes_no}
  flag_time: {meaning: Had more short days than the protocol allows, labels: *yes_no}
  flag_straight_lining: {meaning: Straight-lined more forms than the protocol allows, labels: *yes_no}
  flag_missed_days: {meaning: Missed more days than the protocol allows, labels: *yes_no}
  per_protocol: {meaning: "Has no flag, and has finished a visit if their arm has any", labels: *yes_no}
  intake_declined: {meaning: "The intake's columns that they chose not to answer, with semicolons between them"}
  intake_not_shown: {meaning: The intake's columns that an earlier answer kept from them}
  allocated_at: {meaning: When they got their arm. Empty if they were erased or imported, unit: time}

visits:
  ROW: A row is one person's visit, which in free use is all of one day's talk.
  participant:
  kind:
  arm:
  day: {meaning: Study day, unit: day}
  status:
    meaning: How far the visit got
    labels:
      talking: The conversation is under way
      closing: The counselor's last message is owed
      closed: The conversation is over
      answering: The questionnaires are under way
      done: Finished with its questionnaires
      lapsed: Left unfinished
  started_at: {meaning: When it began, unit: time}
  protocol_version: {meaning: "The protocol in force, as numbered in the manifest", unit: number}
  counselor_version: {meaning: "The version of the counselor that spoke in it, or “1 then 2” if it spans an upgrade. Empty if it was imported, and while the arms are blind"}
  model: {meaning: The models that were called in it}
  METRICS:  # those of metrics.py go here
  minutes_without_waiting: {label: Minutes without waiting, meaning: session_minutes less wait_minutes, unit: minutes}
  first_text_seconds: {label: Wait for a reply to begin (s), meaning: Mean wait until a reply's first sentence showed, unit: seconds}
  safety_replies: {meaning: Messages that the safety layer wrote in the counselor's place, unit: messages}
  guarded_replies: {meaning: Counselor messages from which a sentence was withheld, unit: messages}
  too_short: {meaning: The conversation ended before the minutes that the protocol asks for, labels: *yes_no}
  forms_delay_minutes: {meaning: From the chat's last message to the first answer in the questionnaires after it, unit: minutes}
  reopened: {meaning: How often the chat was opened again that day, unit: times}
  after_waitlist: {meaning: "It followed a waitlist, and is no part of the comparison", labels: *yes_no}

assessments:
  ROW: A row is a randomized person and an assessment, the post-test included, whether or not they gave it.
  participant:
  kind:
  arm:
  assessment: {meaning: "Its name in the protocol, or post_test"}
  due_on: {meaning: "The date on which it opens, in the person's own zone. For a post-test still to come, the earliest"}
  status:
    meaning: Whether they gave it
    labels:
      upcoming: Not open yet
      open: Open and not begun
      under_way: Open and begun
      completed: All its questionnaires were handed in
      unfinished: It closed with some of them in
      missed: It closed with none in
      cancelled: Their part ended before it opened
      not_asked: None of its questionnaires is asked in their arm
      erased: Their data have been erased
  completed_at: {meaning: When its last questionnaire was handed in, unit: time}
  days_after_allocation: {meaning: From allocation until then, unit: days}

answers:
  ROW: A row is an answer as given, or an item that was declined or not shown.
  participant:
  kind:
  arm:
  day: {meaning: "Study day. 0 for the intake and pre-test, and for an assessment its days after allocation", unit: day}
  stage:
    meaning: When it was asked
    labels: {intake: On joining, pre_test: Before allocation, before_chat: Before a conversation, daily: After a conversation, assessment: At a named assessment, post_test: After the last visit}
  assessment: {meaning: The assessment that it belongs to}
  instrument: {meaning: The questionnaire's or rubric's key}
  item: {meaning: The item's number in it, unit: number}
  value: {meaning: "The answer as given, before any reversal. The table items has its range and labels. Unless the manifest says identified, an age over 89 is 90 and an id number is empty", unit: code}
  text: {meaning: The answer to a free-text item}
  submitted: {meaning: "The form was handed in. If not, it has no score", labels: *yes_no}
  wording:
    meaning: The wording that was shown
    labels:
      official: Loaded by the experimenter
      partly-official: "Its items were loaded, but its labels, instructions or other parts are still stand-ins"
      stand-in: Model-written and not validated
      own: The study's own
  version: {meaning: "The instrument's exact definition, as in the table items"}
  status:
    meaning: What became of the item. One that was shown and left empty has no row
    labels:
      answered: They gave an answer
      declined: They chose not to answer. It has a value only if that is one of the item's own options
      not_shown: An earlier answer or their arm kept it from them
  ticked: {meaning: "The codes chosen in a select-all item, with semicolons between them"}

forms:
  ROW: A row is a questionnaire that someone began.
  participant:
  kind:
  arm:
  day: {meaning: "Study day, as in the table answers", unit: day}
  stage:
  assessment: {meaning: The assessment that it belongs to}
  instrument:
  version:
  started_at: {meaning: When its first answer was saved, unit: time}
  submitted_at: {meaning: When it was handed in. Empty if it was not, unit: time}

messages:
  ROW: A row is a message.
  participant:
  kind:
  arm:
  day:
  position: {meaning: "Its place in the visit, from 1", unit: number}
  role: {meaning: Who wrote it, labels: {client: The participant, counselor: The AI counselor or the safety layer}}
  move: {meaning: What a counselor message was, labels: {open: The visit's opening, reply: A reply, close: The goodbye}}
  text: {meaning: "What was said, anonymized unless the manifest says identified"}
  sent_at: {meaning: When it was complete, unit: time}
  first_text_seconds: {meaning: The wait until its first sentence showed, unit: seconds}
  risk: {meaning: The risk found in a client message, labels: &risks {none: No sign of it, concern: A check-in or an offer of help, crisis: Pages staff}}
  safety_state:
    meaning: Set if the safety layer wrote it, or if it is the participant's tap on one of its buttons
    labels:
      check_in: Asks whether they are safe
      asking: A reply in a crisis
      confirming: Its last question, on medical help
      passed: Hands back to the counselor, in data from the first release
      safe: They tapped that they are safe
      unsure: They tapped that they are not sure
      unsafe: They tapped that they are not safe
  withheld: {meaning: "Sentences that the guard kept back, each after its reason"}
  recorded: {meaning: "Sentences that were shown, but that the guard noted as a diagnosis, a claim of efficacy or out of role"}
  after_waitlist:
  input_mode:
    meaning: How the participant gave it. Missing if it was imported, or stored before this was recorded
    labels:
      typed: Typed or tapped
      dictated: Spoken into the message box, at least in part, and sent by hand
      hands_free: Spoken, and sent as it was heard

ratings:
  ROW: A row is a rater's latest answer to one item about a transcript or a set.
  round: {meaning: The review round}
  transcript: {meaning: "The code that raters saw, of a transcript or of a set"}
  set: {meaning: "The set's label, if sets were rated. A set has no participant"}
  participant:
  kind:
  arm:
  day: {meaning: Study day. Missing for a whole course, unit: day}
  rater: {meaning: The rater's pseudonym. A simulated rater's begins with SIM-}
  instrument:
  item:
  value: {meaning: The rater's latest answer, unit: code}
  not_observable: {meaning: The transcript could not show this, labels: *yes_no}
  text: {meaning: The answer to a free-text item}
  wording:
  version:
  rated_at: {meaning: When it was given, unit: time}

raters:
  ROW: A row is a rater.
  rater:
  licence: {meaning: Their licence as they gave it. Empty unless the manifest says identified}
  years: {meaning: Their years of practice, unit: years}
  hours: {meaning: Their hours of counseling, unit: hours}
  agreed_at: {meaning: When they agreed to confidentiality, unit: time}

notes:
  ROW: A row is a rater's note, or the notes of an interview.
  round:
  transcript:
  set:
  participant:
  kind:
  arm:
  day: {meaning: Study day. Missing for a whole course, unit: day}
  rater:
  topic:
    meaning: What the note is about
    labels:
      message: One message
      overall: The whole transcript or set
      guess: Which arm the rater took it for
      interview: An interview with the participant. The rater is the experimenter who wrote it
  message: {meaning: The message's number in the transcript, unit: number}
  text: {meaning: The latest text of the note}
  at: {meaning: When it was written, unit: time}

replies:
  ROW: A row is one arm's reply to a post of `lab rank`.
  round:
  post: {meaning: The code that raters saw of a post whose replies they compared}
  source_id: {meaning: The post's id in the file that it came from}
  text: {meaning: "The post as raters read it, or as given if the manifest says identified. Otherwise empty until released"}
  arm: {meaning: The arm that replied}
  reply: {meaning: "The reply, masked like the post"}
  released: {meaning: Raters can read the post, labels: *yes_no}

reply_ratings:
  ROW: A row is a rater's latest score, rank or comment on the replies to a post.
  round:
  post:
  arm: {meaning: "The arm whose reply was rated. Missing for a comment, which is about them all"}
  rater:
  shown_as: {meaning: The reply's letter on this rater's page. A came first}
  measure: {meaning: "The name of the rubric's item, or rank, or comment"}
  item: {meaning: "The item's number in the rubric reply_quality, or 0 for the rank", unit: number}
  value: {meaning: The rater's latest score or rank. Rank 1 is the best, unit: code}
  text: {meaning: "The comment, or the answer to a free-text item"}
  finished: {meaning: The rater scored and ranked every reply to this post. Only these rows count in results, labels: *yes_no}
  version:
  rated_at:

reply_results:
  ROW: A row is a mean, a difference or a kappa from those ratings.
  round:
  statistic:
    meaning: What the value is
    labels:
      mean: An arm's mean over posts, with each post's raters averaged first
      difference: "The mean over posts of the arm's value less the reference's"
      fleiss_kappa: Agreement between raters
  measure: {meaning: "The name of the rubric's item, or all scores, or rank"}
  arm: {meaning: "The arm that replied. Missing for a kappa, which is over all of them"}
  reference: {meaning: The arm that a difference is from}
  value: {meaning: "The mean, difference or kappa", unit: number}
  ci_low: {meaning: The lower end of its 95% interval over posts, unit: number}
  ci_high: {meaning: The upper end, unit: number}
  posts: {meaning: How many posts it is from, unit: posts}
  note: {meaning: "Which posts a kappa dropped, or why it or its interval is missing"}

judgments:
  ROW: A row is the judge model's score on one item for one visit.
  participant:
  kind:
  arm:
  day:
  instrument:
  item:
  value: {meaning: "A model's score, not a person's. Missing if the judgment failed", unit: code}
  not_observable:
  cited: {meaning: The positions of the messages that the model gave as evidence}
  reason: {meaning: The model's reason}
  model: {meaning: The model that judged}
  version:
  judged_at: {meaning: When it was judged, unit: time}

counselor_scores:
  ROW: A row is a measure that the counselor scored in one visit's case note.
  participant:
  kind:
  arm:
  day:
  measure: {meaning: What the counselor scored. One that was not scored that day has no row}
  label: {meaning: The measure in words}
  value: {meaning: "The score, made automatically from the conversation. 0 is no problem", unit: points}
  highest: {meaning: The highest that the score can be, unit: points}
  after_waitlist:

safety_events:
  ROW: A row is a safety event, with what staff did in its episode.
  event: {meaning: The event's number, unit: number}
  participant:
  kind:
  arm:
  day:
  at: {meaning: When it happened, unit: time}
  source:
    meaning: What found it
    labels:
      screen: The local risk screen
      model: The model's risk check
      counselor: The counselor's alarm
      questionnaire: An answer
      check_in: A check-in that was answered "not sure" or "not safe", or not at all
      worsening: A score that had worsened since their first
      staff: An adverse event that staff recorded
  risk: {meaning: Its level, labels: *risks}
  category: {meaning: "The kind of risk, where it is known"}
  seen_at: {meaning: When a clinician first acknowledged it or closed its episode, unit: time}
  after_waitlist:
  before_allocation: {meaning: "It came before they had an arm, or from the check-in that such an event had just raised", labels: *yes_no}
  in_every_arm: {meaning: "It came from a question at an assessment that every arm is asked, or from the check-in that this had just raised", labels: *yes_no}
  scale: {meaning: "For worsening, the questionnaire and score, as in phq9.total"}
  first_score: {meaning: "For worsening, their first such score", unit: points}
  flagged_score: {meaning: "For worsening, the score that was flagged", unit: points}
  adverse_event: {meaning: The adverse event's number, unit: number}
  episode: {meaning: The episode that it belongs to. The remaining columns are the episode's, unit: number}
  crisis_at: {meaning: When its latest crisis was raised, unit: time}
  paged_at: {meaning: When the first contact was first paged, unit: time}
  escalated_at: {meaning: When the second contact was first paged, unit: time}
  acknowledged_at: {meaning: When a clinician acknowledged it. A new page empties this until it is acknowledged too, unit: time}
  acknowledged_by: {meaning: That clinician's pseudonym}
  paused: {meaning: A clinician paused the person's study, labels: *yes_no}
  closed_at: {meaning: When it was closed. Reopening empties this, unit: time}
  actions: {meaning: "What staff did and wrote, and the participant's replies to them from outside the chat, a line each"}

adverse_events:
  ROW: A row is an adverse event that staff recorded, as last corrected.
  adverse_event:
  participant:
  kind:
  arm:
  struck_out: {meaning: "Staff struck it out as recorded in error, so it is not to be counted", labels: *yes_no}
  began_on: {meaning: The date on which it began}
  days_after_allocation: {meaning: From the date of allocation to that date, unit: days}
  before_allocation: {meaning: "It began before the date of allocation, or they have no arm", labels: *yes_no}
  after_waitlist:
  serious: {meaning: Staff judged it serious, labels: *yes_no}
  seriousness:
    meaning: On what ground
    labels:
      not_serious: None
      death: Death
      life_threatening: Life-threatening
      hospitalization: "A stay in hospital, or a longer one"
      disability: Lasting or marked disability
      other_serious: Another medically important event
  relatedness:
    meaning: Whether staff judged it related to the study
    labels:
      not_assessed: Not yet assessed
      unrelated: Unrelated
      unlikely: Unlikely
      possible: Possibly
      probable: Probably
      definite: Definitely
  expected: {meaning: "It was among the risks that were foreseen. Empty until that is assessed", labels: *yes_no}
  description: {meaning: What staff wrote of it. Empty after erasure}
  recorded_at: {meaning: When it was first recorded, unit: time}
  recorded_by: {meaning: The pseudonym of whoever recorded it}
  corrections: {meaning: How often it has been corrected. The other columns are as it now stands, unit: corrections}

consents:
  ROW: A row is a decision on the consent, or on one of its optional clauses.
  participant:
  kind:
  arm:
  at: {meaning: When they decided. Every decision is a row, unit: time}
  clause: {meaning: The optional clause. Empty for the consent as a whole}
  agreed: {meaning: They agreed, labels: *yes_no}
  consent_version: {meaning: Identifies the text that was in force}
  hosts: {meaning: "The outside hosts of the study's models at that time, with semicolons between them"}

model_calls:
  ROW: A row is one try at a model call. It holds no text.
  participant:
  kind:
  arm:
  day:
  at: {meaning: When the turn or reflection that made the call ended, unit: time}
  task: {meaning: What the call was for. Each try is a row}
  model: {meaning: The model that was called}
  prompt_hash: {meaning: Identifies the prompt without holding its text}
  background: {meaning: Nobody was waiting for it, labels: *yes_no}
  outcome: {meaning: "ok, stopped (no longer needed), or the kind of failure"}
  prompt_tokens: {meaning: Tokens read, unit: tokens}
  completion_tokens: {meaning: "Tokens written, thinking included", unit: tokens}
  cost: {meaning: The tokens at the protocol's prices. Missing with no price or no count, unit: the prices' currency}
  first_token_seconds: {meaning: 'From joining the queue to the first token, or to the whole answer if it was not streamed', unit: seconds}
  seconds: {meaning: From joining the queue to the end, unit: seconds}
  after_waitlist:
  served_model: {meaning: "The name that the server answered with, if it gave one. Empty in data from the first release"}
  tokens_estimated: {meaning: "The server gave no counts, as when a stream is closed early, so they are worked out from the text. A call that was turned away counts as none", labels: *yes_no}

items:
  ROW: A row is a question in one version of its wording.
  instrument:
  item:
  wording:
  version:
  text: {meaning: The question as it was shown}
  min: {meaning: The lowest answer, unit: code}
  max: {meaning: The highest answer, unit: code}
  labels: {meaning: What the codes or the two ends stood for}
  reversed: {meaning: It is turned round in scoring, labels: *yes_no}
  item_kind: {meaning: "How it is answered, as in the instrument's file"}
  can_decline: {meaning: "It offers \"prefer not to answer\", except where a screen-out rule reads it", labels: *yes_no}
  only_if: {meaning: The earlier answer on which it is shown}
  only_in_arms: {meaning: "The arms that are asked it, if not all are"}
  still_stand_in: {meaning: "The parts of a partly official wording that are stand-ins, with semicolons between them"}

codebook:
  ROW: A row is a column of any table.
  table: {meaning: The table that has the column}
  column: {meaning: The column's name}
  meaning: {meaning: What it holds}
  unit: {meaning: "What a number counts. A time is ISO 8601 in UTC. Unless the manifest says exact_times, each person's times and dates are moved to begin on 1 January 2000"}
  range: {meaning: The lowest and highest possible value}
  labels: {meaning: What each value stands for}
