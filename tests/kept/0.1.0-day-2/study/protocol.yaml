# This study's only configuration. After a change, run `counsel-lab check` on this folder and restart the server.
# What participants read before and after is in consent.md and debrief.md.
format: 1
title: Talking with an AI counselor  # participants see it, so it must not hint at the arms
status: live   # live, once `check` finds nothing in the way
# contact: research-team@example.org  # whom participants can ask; needed to go live
language: en  # en, zh, or any other once you have translated the files that `check` names

model:
  name: scripted-7b
  base_url: http://127.0.0.1:44317/v1
  api_key_env: OPENAI_API_KEY  # the variable that holds the key; never write the key here

# An arm is a counselor, with its own options and model if need be, or just a prompt: `mine: {prompt: mine.md}`.
arms:
  baseline:
    counselor: baseline
  caplus:
    counselor: caplus

# roles: [rebt, adlerian, person_centred]  # lets participants choose a manner, alike in every arm
pacing: natural  # matched: hold back the quicker arms, so that waiting times are alike
# voice:  # lets people in every arm speak a message, and have replies read aloud. No audio is kept
#   model: local  # Whisper on this machine, or {name: whisper-1, base_url: "https://api.openai.com/v1"}

sample_size: 24  # over all arms; `check` says what effect it can detect
days: 3
minutes_a_day: 10  # a floor that participants see their progress towards; only they end a visit
day_starts_at: 04:00    # in each participant's own time zone
time_zone: UTC  # for a browser that does not give one
missed_day: skip  # skip: that day is lost. postpone: it waits for them. end: their study is over

questionnaires:
  intake: intake
  pre_test: [brs, phq9, gad7, gse]  # once, before allocation
  daily:  # after each day's chat
  - sus
  - pets
  - attention
  - srs
    # The CA+ paper asked these 38 items each day too:
    # - self_disclosure
    # - seq
    # - system_features
  # only_on_days: {sus: [1, 3]}  # or `every 14`; the rest are asked each day
  post_test: []  # once, after the last day
  # Published scales come with stand-in wording. Load the official text with `counsel-lab wording`,
  # or list here those that may go live without it.
  accept_stand_in:
  - brs
  - phq9
  - gad7
  - gse
  - sus
  - pets
  - srs
  - paac
  - ccs

# recruitment:  # otherwise, personal links only
#   open_link: true  # one link for anybody; print it with `counsel-lab invite DIR --open`
#   cap: 30  # the most who are randomized; sample_size by default
#   eligibility:  # asked before anything is stored
#     - {question: "Are you 18 or older?", must_be: yes}
#   prolific: {codes: [C1DAYONE, C2DAYTWO, C3THEEND]}  # one a day, or one for the end
#   sona: {url: "https://school.sona-systems.com", experiment_id: 123, credit_token_env: SONA_CREDIT_TOKEN}

# reminders:  # with no mail server, participants are offered only a calendar file
#   mail_server: "mailtos://USER:${MAIL_PASSWORD}@smtp.example.org?from=study@example.org"
#   at: "19:00"  # in each participant's own zone; they may choose another time

allocation:
  method: blocks
  factors: []
  per_arm_in_a_block:
  - 1

safety:
  crisis_lines:  # one tap away on every page; keep those that your participants can reach
  - {place: United States and Canada, line: Call or text 988, phone: '988'}
  - {place: United Kingdom and Ireland, line: 'Samaritans, 116 123', phone: '116123'}
  - {place: Australia, line: 'Lifeline, 13 11 14', phone: '131114'}
  - {place: New Zealand, line: Call or text 1737, phone: '1737'}
  - {place: Germany, line: 'TelefonSeelsorge, 0800 111 0 111', phone: '08001110111'}
  - {place: India, line: 'Tele-MANAS, 14416', phone: '14416'}
  - {place: Mainland China, line: 12356 (not open all night everywhere), phone: '12356'}
  - {place: Elsewhere, line: findahelpline.com}
  crisis_lines_confirmed: true   # true, once you have checked each of them
  # alerts:  # needed to go live. Any Apprise address; ${NAME} stands for an environment variable
  #   notify: ["mailtos://alerts:${MAIL_PASSWORD}@smtp.example.org?to=clinician@example.org"]
  #   backup: ["${BACKUP_ALERT_URL}"]  # paged if nobody acknowledges in time
  #   escalate_after_minutes: 15
  #   hours: every day, 8:00 to 22:00 UK time  # participants are told this
  ask_contact: false  # true: ask for a country and a safety contact, which only the clinician can see
  screen_out:
  - {instrument: intake, item: 1, below: 18}
    # - {instrument: recent_intent, item: 1, at_least: 1}  # add recent_intent to pre_test too

  alerts:
    notify: ${ALERTS}
    hours: at all hours
review:
  instruments: [paac, ccs]

analysis:  # settle this before the first participant
  primary_outcome: session_minutes  # or a score, such as srs_total or post_phq9_total
  # secondary_outcomes: [sus_total, pets_total, srs_total]  # otherwise every metric and score
  smallest_effect: 0.8  # the standardized difference that you would not want to miss
  quality:  # over a limit, a person is flagged and left out of the per-protocol results only; null is no limit
    max_failed_checks: 0
    max_short_days: 0  # conversations shorter than minutes_a_day
    max_straight_lined: 0
    max_missed_days: 0

# prices:  # of a million tokens, for the report's costs
#   gpt-4o: {input: 2.5, output: 10}
# spending_limit: 200  # pauses new enrollment, and never a conversation

# retention_days: 365  # erases each person this long after their last activity; export before then
keep_backups: 7  # daily ones, in the folder backups

# completion_code: "C0DE1234"  # one code for all who complete; otherwise each person gets their own
# public_url: https://study.example.org  # where links point, if not at this machine
# database: postgresql://USER@HOST/NAME  # otherwise study.db in this folder

contact: study@example.org
public_url: http://localhost
