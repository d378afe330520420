# Everything that participants read, apart from consent.md, debrief.md and the questionnaires.
# To change a line, put it in text/en.yaml in the study's folder. For another language, translate this file into text/.
help_button: Get help
help_title: If you need help now
help_text: >-
  If you or someone else is in danger, call your local emergency number. To talk to a person about how you feel, try
  one of these.
help_contact: "Questions about the study: {contact}"
not_treatment: This is a research study with an AI, not treatment.
close: Close
dry_run: Dry run. Replies are placeholders, and no model writes them.
signed_out_title: Please open your personal link
signed_out_text: >-
  This page needs the link that the research team sent you. If you have just opened it, check that you copied all of it
  and that this browser allows cookies, or ask the team for it again.
consent_statement: I am 18 or older, I have read the above, and I agree to take part.
consent_yes: Agree and begin
consent_no: No, thank you
consent_questions: A quick check
consent_try_again: Not quite. {explanation} Please try again.
consent_optional: Your own choices
consent_optional_text: Tick only what you agree to. You can take part either way, and change your mind under “Your study”.
consent_decision: Your decision
consent_changed_title: Something has changed
consent_changed: The information that you agreed to has changed. Please read it, and choose whether to go on.
consent_new_provider: From now on, what you write or say may also be sent to {providers}.
consent_added: It now says
consent_removed: It used to say
consent_see_below: Please look over the text and the choices below.
consent_go_on: Agree and go on
consent_refuse: I do not agree
consent_refuse_title: Leave the study?
consent_refuse_text: >-
  That is quite all right, and you need give no reason. Your part would end now, and you could not rejoin. What you have
  given stays in the study, unless you erase it under “Your study”.
consent_declined: You chose not to take part, and you can close this page. If you change your mind, you can agree below.
before_start: Before you start
after_chat: Day {day} · after your conversation
after_study: Last questions
before_chat: Before your conversation
assessment: Questions about how you are
assessment_text: Your answers matter just as much if you have talked with the counselor little, or not at all.
assessment_thanks: Thank you for coming back. The study could not be done without your group’s answers.
assessment_paused: Your conversations are paused. You can still answer these questions if you feel up to it.
assessment_closes: These questions are open until
talk_first: Talk first, and answer afterwards
late_forms: These questions belong to your last conversation. Please think back to it as you answer.
form_count: "{number} of {of}"
form_missing: Please answer this one.
form_whole_number: Please give a whole number from {min} to {max}.
form_number: Please give a number from {min} to {max}, in steps of {step}.
form_too_long: Please make this answer shorter.
form_problems: Some answers are missing or need another look. They are marked above.
form_select_all: Select all that apply.
form_decline: Prefer not to answer
form_saved: Your answers are saved as you go.
optional: optional
line_hint: Tap the line to place your mark, or use the arrow keys.
not_answered: not answered
continue: Continue
role_title: What kind of counselor would suit you?
role_text: Each is an AI. Your choice holds for the whole study.
day: Day {day} of {days}
visit: Conversation {number} of {visits}
ready_first: You are all set
ready_again: Welcome back
ready_text: >-
  Talk about whatever is on your mind. Please stay for at least {minutes} minutes, and for as long as you like after
  that. You decide when to finish.
ready_missed: It has been a little while, and that is fine. The study has moved on to day {day}.
ready_missed_visit: It has been a little while, and that is fine. Your next conversation is open.
ready_untimed: Talk about whatever is on your mind, for as long as you like. You decide when to finish.
ready_free: Talk about whatever is on your mind, as often and for as long as you like. No day is required.
then_forms: When you are done, tap Finish. A few questions follow, and the day counts once you have answered them.
next_questions: Your next questions open on
ready_button: Start today’s conversation
minutes: "{spent} of {minutes} min"
minutes_done: "{spent} min · stay as long as you like"
conversation: Conversation
counselor_said: "Counselor:"
you_said: "You:"
scroll_down: Go to the newest message
connection_lost: The connection was lost. What you entered is still here, so please try again in a moment.
writing: The counselor is writing
message_label: Your message
message_placeholder: Write a message…
send: Send
switches: Settings
switches_saved: Each change is saved at once.
switches_failed: Your settings could not be loaded or saved. Please check your connection and try again.
read_aloud: Read replies aloud
voice_start: Speak a message
voice_stop: Stop recording
voice_listening: Listening, for up to a minute. Press the button again to stop.
voice_working: Writing down what you said…
voice_done: Your words are in the message box. Please check them before you send.
voice_time_up: The recording stopped after a minute. Please check your words in the message box, and add more if you like.
voice_silent: No speech was heard. Please try again closer to the microphone, or type.
voice_no_microphone: No microphone could be opened. Check that one is connected and not in use, or type.
voice_refused: This page is not allowed to use the microphone. You can allow it in your browser’s site settings, or type.
voice_insecure: The microphone works only at an https:// address. Please type for now, and tell the research team.
voice_failed: Your recording could not be turned into text. Please try again, or type.
voice_no_voice: This device has no voice of its own for this language. Online voices are not used, to keep your conversation private.
voice_hands_free: Hands-free
voice_hands_free_start: Start hands-free
voice_pause: Pause
voice_resume: Go on
voice_leave: Turn off
voice_state_listening: Listening
voice_state_speaking: Speaking
voice_state_writing: One moment
voice_state_thinking: One moment
voice_state_paused: Paused
voice_state_offline: Not sent yet
voice_hint: Just talk, or say “repeat”, “pause” or “finish”.
voice_welcome: >-
  Hands-free is on. Speak after the tone. When you stop, what you said is sent. You can say “repeat”, “pause”, “finish”,
  or “what can I say”.
voice_commands: >-
  Say “repeat” to hear the last message again, or “what did you hear” to check your own. Say “let me think” for more
  time, or “crisis line” for a number to call. “Pause” stops me listening, “hands-free off” takes you back to typing, and
  “finish” ends the conversation.
voice_heard: "I heard: {words}"
voice_heard_nothing: I have sent nothing for you yet.
voice_is_that_right: Is that right?
voice_yes_or_no: Please say yes or no.
voice_carry_on: All right. I’m listening.
voice_answers: "In place of a button, you can say: {words}."
voice_or: ", or, "
voice_lines: If you are in danger, call your local emergency number. You can also talk to a person here.
voice_take_your_time: Take your time. I will wait longer from now on.
voice_still_here: I’m still listening. Take your time.
voice_noisy: I hear sounds, but no words. It may help to come closer, or to make the room quieter.
voice_endless: I heard several minutes with no pause, which may have been a television or other people.
voice_unsent: "This has not been sent: {words}"
voice_send_it: Shall I send it? If not, I will delete it.
voice_not_written: Sorry, some of that could not be written down.
voice_say_again: Please say it again.
voice_not_sent: That has not gone through yet. I will keep trying.
voice_paused: Paused, and not listening. Touch the screen to go on.
voice_paused_silence: It has been quiet, so I have stopped listening. Touch the screen to go on.
voice_paused_trouble: Something is not working, so I have stopped listening. Touch the screen to try again.
voice_cannot_speak: This device could not speak. Touch the screen to try again, or turn hands-free off and type.
voice_questions: Some questions follow on the screen. They are not read aloud.
voice_off: Hands-free is off.
# What hands-free mode obeys, with | between phrases. One counts only if it is all that was said, apart from fillers.
voice_say_fillers: um|uh|er|oh|well|okay|ok|please|thanks|thank you|sorry
voice_say_repeat: repeat|repeat that|again|say that again|say it again|can you repeat that|could you repeat that|can you say that again|could you say that again|what did you say|pardon
voice_say_finish: finish|finnish|finish for today|finish for now|finish the conversation|end the conversation|let's finish
voice_say_pause: pause|paws|stop listening
voice_say_leave: hands-free off|turn off hands-free|turn hands-free off|stop hands-free|leave hands-free
voice_say_wait: let me think|wait|wait a moment|one moment|give me a moment|give me a minute
voice_say_heard: what did you hear|what did I say
voice_say_lines: crisis line|who can I call
voice_say_commands: what can I say
voice_say_yes: yes|yeah|yep|that's right|that is right|correct
voice_say_no: no|nope|keep talking|that's wrong|that's not right
voice_say_safe: I'm safe|I am safe|I am safe right now|I'm safe now|I am safe now|yes I'm safe|yes I am safe|yes I'm safe right now
voice_say_unsure: I am not sure|I'm not sure|not sure
voice_say_unsafe: I am not safe|not safe|I'm not safe right now|I am not safe right now|no I'm not safe|no I am not safe|I'm unsafe
voice_say_safe_medical: no doctor needed|I don't need a doctor|I do not need a doctor
voice_say_unsafe_medical: yes I need a doctor|I need medical help|I'm not safe|I am not safe
# After one of these, it waits longer for the rest of the thought.
voice_say_unfinished: and|but|because|or|if|the|a|my|I|with|of|like|um|uh|er
not_sent: Not sent yet. Please wait for the reply, then send it again.
too_long: Not sent, because it is too long for one message. Please send it in parts.
too_fast: Not sent, because so many messages came in a short time. Please wait a minute, then send it again.
allowance_used: >-
  Thank you for sharing so much. That is all that the study allows in one day, so please tap Finish when you are ready.
  If you do not feel safe, you can still say so here.
allowance_not_sent: That message was not sent.
not_saved: Nothing can be saved just now. What you entered is still here, so please try again in a minute.
refused_help: Need help now? See who to call
failed_reply: The counselor could not answer just now. Your message is saved.
failed_open: The counselor could not start just now.
retry: Try again
finish: Finish
finish_title: Finish for today?
finish_early: You have talked for {spent} of the {minutes} minutes that we ask for. You can still stop now if you need to.
finish_text: You will not be able to add to today’s conversation afterwards.
finish_yes: Finish for today
finish_no: Keep talking
finish_free_title: Finish for now?
finish_free_text: You can come back and carry on whenever you like.
chat_over_for_now: That’s all for now.
chat_over: Today’s conversation is finished.
wait_title: That’s all for today
wait_text: Thank you. Everything is saved. Day {day} opens
wait_zone: "{zone} time"
wait_visit: Thank you. Everything is saved. Your next conversation opens
wait_questions: Everything is saved. Your next questions open
wait_over_title: Your conversations are over
wait_one_more: Thank you for your answers. One more set of questions is to come.
wait_several_more: Thank you for your answers. {count} more sets of questions are to come.
wait_free_title: Come back whenever you like
wait_free_text: Thank you. Everything is saved.
wait_free_last: Thank you. Everything is saved. Today is the last day on which you can talk.
talk_again: Talk again
group_title: Your part in the study
group_waiting: >-
  Chance put you in the group that does not talk with the counselor for now. Your answers matter as much as anyone’s.
  Please carry on with any care that you have, and seek help whenever you need it.
group_reading: >-
  Chance put you in the group that has something to read in place of the counselor. Please carry on with any care that
  you have, and seek help whenever you need it.
group_later: After your last questions, you can talk with the counselor too.
later_title: The counselor is open to you now
later_text: >-
  This is yours to use if you wish. The same safety checks apply, and the conversations are stored like all else that
  you gave.
skip_to_assessment: Skip to the next questions
wait_how: Come back with the same link, on this or any other device.
wait_skip: Skip to the next day
wait_skip_note: This button shows only in a pilot.
pilot_buttons: Shortcuts for a pilot
pilot_consent_note: Only in a pilot. Either button agrees to this form, and answers are made up for you.
pilot_forms_note: Only in a pilot. Whatever you leave blank is made up for you.
pilot_fill: Fill in this one
pilot_skip_forms: Fill in all
code_title: Your completion code
code_text: Keep this code. It shows that you took part, and your link will always bring you back to it.
dropped_out: The study’s days are over, so there are no more conversations. Thank you for the time that you gave.
no_code_visit: >-
  There is no completion code, because the last conversation and its questions were not finished in time. The research
  team can see what you did do.
no_code_assessment: >-
  There is no completion code, because the last questions were not answered in time. The research team can see what you
  did do.
offer_help: If things feel heavy, you can talk to a person too.
urgent: What you shared makes us concerned for you. If you may not be safe, please talk to someone now.
offer_help_link: See who to call
from_staff: From a person on the research team
contact_title: In case we are worried about you
contact_text: >-
  If something you write suggests that you are in danger, the study's clinician may want to reach you. Only the
  clinician can see these answers, and each viewing is recorded.
contact_country: Where are you?
contact_details: A phone number for you, or the name and number of someone you trust
paused_title: The study is paused for you
paused_text: >-
  Someone on the research team has paused it, because your wellbeing comes first. You have done nothing wrong, and
  everything is saved. This page will change when you can go on.
screened_out_title: Thank you for your interest
screened_out_text: >-
  Going by your answers, this study is not the right fit just now, so it ends here. That is no judgment of you. If
  something is weighing on you, you deserve support from a person: a doctor, a counselor or someone you trust.
closed_title: The study is not taking new people
closed_text: It has no places just now. Thank you for your interest. You can try this link again another day.
full_title: The study is full
full_text: It has all the people that it needs. Thank you for your interest.
welcome_title: Welcome
welcome_text: >-
  In this {days}-day research study, you talk with an AI counselor for at least {minutes} minutes a day.
  You will read all about it before you decide whether to take part.
welcome_questions: First, a few questions to see whether it suits you.
welcome_once: >-
  This research study about AI counselors is done in one sitting. You will read all about it before you decide whether
  to take part.
welcome_trial: >-
  This research study about AI counselors takes about {days} days from start to end. You will read all about it before
  you decide whether to take part.
answer_yes: "Yes"
answer_no: "No"
too_many_sign_ups: Very many people are joining from this network. Your answers are still here. Please try again a little later.
too_large_title: That was too much to send
too_large_text: Please go back, make it shorter, and try again.
unavailable_title: The study cannot be reached just now
unavailable_text: What you have already sent is saved. Please try again in a few minutes.
joined_title: You have joined already
joined_text: >-
  To carry on, open your personal link, or open this one in the browser that you used before. If you have neither, ask
  the research team for your link.
no_id_title: This link is not complete
no_id_text: Please go back to the site where you found the study, and open it with the button there.
unknown_link_title: This link does not work
unknown_link_text: Please check that you copied all of it, or ask the research team for a new one.
wrong_address_title: There is no page at this address
wrong_address_text: >-
  If you came from a link in a message, a part of it may be missing. Please copy the whole link into your browser, or ask
  the research team for it again.
day_code_title: Your code for part {part}
return_to: Return to {site}
prolific_welcome: When you continue, we store your Prolific ID, so that you can be paid even if the study does not suit you.
sona_welcome: When you continue, we store your SONA survey code, so that you can be given credit.
prolific_next: You will be invited to part {part} on Prolific. Please open it in this browser if you can.
prolific_start: Part {part} is paid through a study of its own on Prolific. If you see it there, please start from there.
prolific_claim: >-
  You have finished part {part}. Open its study on Prolific to get your code. If you cannot, tell the research team in a
  Prolific message.
prolific_return: If you have an unfinished submission on Prolific, please return it there. That does not count against you.
prolific_return_paid: >-
  Please return your unfinished submission on Prolific. That does not count against you, and you will get a bonus for the
  time that you gave.
prolific_paused: Do not worry if your time on Prolific runs out. Write to the research team there about your payment.
prolific_other_browser: >-
  You can ask for your link in a Prolific message. Once you have opened it in this browser, open the study from Prolific
  again.
prolific_contact_text: >-
  If something you write suggests that you are in danger, the study’s clinician may write to you through Prolific. Knowing
  your country lets us show the right help lines. Only the clinician can see your answer.
prolific_unknown_title: This link is not for this study
prolific_unknown_text: It does not come from one of our studies on Prolific. Please tell the research team in a Prolific message.
prolific_never_joined_title: This is a later part of a study
prolific_never_joined_text: It is only for people who did the first part, and we have no record of that for your Prolific ID.
prolific_earned_title: You have finished this part
prolific_earned_text: There is nothing more to do for it. If you have not yet given Prolific this code, do so now.
prolific_paid_title: This part is paid by a bonus
prolific_paid_text: It needs no code, so please return this submission on Prolific. That does not count against you.
prolific_upcoming_title: Part {part} is not open yet
prolific_opens: For you, it opens
prolific_upcoming_text: >-
  If it opens before your time on Prolific runs out, open it from there again then. If not, return your submission and
  tell the research team in a Prolific message. You can still do this part by your personal link.
prolific_missed_title: Part {part} has closed
prolific_missed_text: >-
  It can no longer be done, so please return this submission on Prolific. That does not count against you, and the parts
  that you finished are still paid.
prolific_not_theirs_title: You have nothing to do in part {part}
prolific_not_theirs_text: Please return this submission on Prolific. That does not count against you, and you stay in the study.
your_study: Your study
your_id: Your participant number is {id}.
same_person_title: Is this you?
same_person_text: This browser was last used by participant {id}, who was added to the study on {since}.
same_person_yes: Yes, continue my study
same_person_no: No, I am someone else
same_person_pilot: Continue the pilot
same_person_real: Go to the real study
same_person_note: If someone else goes on here, that participant will need their personal link to come back.
past_pilot: This account is from the pilot, and does not count in the real study. To take part, use the real study’s link.
sign_out: Sign out
sign_out_text: After you sign out, your personal link is the only way back in. Keep it somewhere other than this device first.
sign_out_kept: I have my link somewhere safe
sign_out_offer: If other people use this device, sign out when you finish.
loading: Loading…
loading_slow: >-
  On a slow connection, this can take a minute. If nothing more appears, try again, or open your personal link in an
  up-to-date browser with JavaScript on. An iPhone or iPad needs iOS 16.4 or later.
sending: Sending…
back_to_study: Back to the study
back: Back
link_title: Your personal link
link_text: >-
  Save it somewhere safe. It brings you back on any device. Anyone who has it can read your conversations, so do not
  share it.
link_copy: Copy the link
link_copied: Copied
reminders_title: Reminders
reminders_offer: Get a reminder
reminders_choose: Choose or stop reminders
reminders_text: >-
  We can e-mail you on each day that something is waiting. The e-mail does not say what the study is about.
reminders_address: E-mail address
reminders_time: Time of day ({zone} time)
reminders_save: Remind me
reminders_change: Change the reminders
reminders_on: Reminders go to {address} at {time}.
reminders_off: Reminders are off.
reminders_stop: Stop the reminders
reminders_bad_address: That does not look like an e-mail address. Please check it.
reminders_bad_time: Please choose a time of day.
reminders_unconfirmed: Please confirm that {address} is yours, with a code that we e-mail to it.
reminders_code_sent: We have sent a code to {address}. If it does not come in a few minutes, look in your spam folder.
reminders_code: Code from the e-mail
reminders_confirm: Confirm my address
reminders_send_code: Send me the code
reminders_until_confirmed: Until you confirm, reminders come without your personal link, so that it cannot reach a stranger.
reminders_bad_code: That is not the code that we sent to this address. Please check it.
reminders_code_failed: The code could not be sent. Please check your address below, or try again later.
reminders_too_often: That has been tried many times. Please try again in an hour.
calendar_offer: Add the days to my calendar
calendar_text: A calendar file needs no e-mail address, and does not say what the study is about.
calendar_event: Your study
stop_title: Stop the reminders?
stop_text: You stay in the study, and get no more reminders.
stopped_title: Reminders are stopped
stopped_text: You will get no more. You can turn them on again under “Your study”.
stop_unknown_title: This link no longer works
stop_unknown_text: If reminders still come, use the link in the newest one, or stop them under “Your study”.
records_title: Your records
consent_read: Read what you agreed to
consent_read_or_change: Your consent and choices
consent_title: What you agreed to
consent_earlier: What you agreed to earlier, on {date}
consent_save: Save my choices
consent_save_text: A change counts from now on. It cannot undo what has already been done, such as a publication.
consent_saved: Your choices are saved.
consent_not_saved: The wording has just changed, so nothing was saved. Please choose again.
consent_date: You agreed on {date}.
data_download: Download your data
data_text: The file holds your conversations and answers. Anyone who uses this device could open it.
withdraw_title: Leave the study
withdraw_text: You can leave at any time, and need give no reason.
withdraw_choose: What should happen to what you have given so far?
withdraw_which: What would you like to do?
withdraw_stop: Stop the conversations, and still answer the questions
withdraw_stop_text: >-
  There will be no more conversations or reminders of them. We will still ask how you are at the set times, which helps
  the research a great deal. You can change your mind under “Your study”.
withdraw_stop_yes: Yes, stop the conversations
leave_keep: Leave, and keep my data for the research
leave_erase: Leave, and erase my data
stop_chats_title: Stop the conversations?
chats_stopped: You have stopped the conversations.
chats_resume: Take up the conversations again
reason_ask: Would you tell us why? You do not have to.
reason_stays: What you choose here is kept.
reason_none: I would rather not say
reason_no_time: I do not have the time
reason_not_helpful: It was not helpful
reason_felt_worse: I felt worse
reason_feeling_better: I am feeling better
reason_privacy: I am worried about my privacy
reason_technical: It did not work properly
reason_other: Another reason
reason_words: Anything to add (optional)
withdraw_keep: Keep it for the research
withdraw_keep_text: Your conversations and answers so far stay in the study. You can still have them erased later.
withdraw_erase: Erase it
withdraw_erase_text: Your conversations, answers and contact details are deleted for good.
withdraw_keep_title: Leave, and keep your data in the study?
withdraw_ends: Your part in the study ends now, and you cannot rejoin. There will be no more conversations or reminders.
withdraw_keep_yes: Yes, leave the study
erase_offer: Erase my data
erase_title: Erase your data?
erase_text: >-
  Your conversations, the counselor’s notes, your answers and your contact details are deleted, and cannot be brought
  back. If you want a copy or a completion code, save it first.
erase_stays: >-
  What stays: that someone with your participant number took part, and a record without your words of any safety alert, which the team may still
  follow up. Backups hold your data until they are replaced, and files that the team has already exported are not changed.
erase_yes: Erase my data for good
withdraw_no: No, change nothing
withdrawn_title: You have left the study
withdrawn_kept: >-
  Thank you for the time that you gave. What you gave so far stays in the study. You can download it or have it erased
  under “Your study”.
withdrawn_erased: Thank you for the time that you gave. Your data has been erased.

# The names and codes in the file of a participant's own data
download_participant: participant
download_downloaded_at: downloaded_at
download_time_zone: time_zone
download_chosen_role: chosen_role
download_reason_for_stopping: reason_for_stopping
download_chosen: chosen
download_text: text
download_switched_off: switched_off
download_consent: consent
download_agreed: agreed
download_at: at
download_optional_clauses: optional_clauses
download_safety_contact: safety_contact
download_country: country
download_details: details
download_recruitment: recruitment
download_email: email
download_came_from_prolific: came_from_prolific
download_part: part
download_payments: payments
download_action: action
download_cents: cents
download_reminders: reminders
download_address: address
download_conversations: conversations
download_day: day
download_date: date
download_messages: messages
download_role: role
download_sent_at: sent_at
download_input_mode: input_mode
download_questionnaires: questionnaires
download_name: name
download_submitted_at: submitted_at
download_answers: answers
download_question: question
download_answer: answer
download_meaning: meaning
download_written_outside_a_conversation: written_outside_a_conversation
download_messages_from_the_team: messages_from_the_team
download_answers_to_the_team: answers_to_the_team
download_client: client
download_counselor: counselor
download_typed: typed
download_dictated: dictated
download_hands_free: hands_free
download_approve: approve
download_bonus: bonus
download_screen_out: screen_out
download_credit: credit
download_decide: decide
download_no_time: no_time
download_not_helpful: not_helpful
download_felt_worse: felt_worse
download_feeling_better: feeling_better
download_privacy: privacy
download_technical: technical
download_other: other
