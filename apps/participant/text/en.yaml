# Everything that participants read, apart from consent.md, debrief.md and the questionnaires.
# To change a line, put it in text/en.yaml in the study's folder.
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
consent_declined: You chose not to take part, and you can close this page. If you change your mind, you can agree below.
before_start: Before you start
after_chat: Day {day} · after your conversation
after_study: Last questions
form_count: "{number} of {of}"
form_missing: Please answer this one.
form_problems: Some answers are missing or need another look. They are marked above.
form_saved: Your answers are saved as you go.
optional: optional
line_hint: Tap the line to place your mark.
not_answered: not answered
continue: Continue
role_title: What kind of counselor would suit you?
role_text: Each is an AI. Your choice holds for the whole study.
day: Day {day} of {days}
ready_first: You are all set
ready_again: Welcome back
ready_text: >-
  Talk about whatever is on your mind. Please stay for at least {minutes} minutes, and for as long as you like after
  that. You decide when to finish.
ready_missed: It has been a little while, and that is fine. The study has moved on to day {day}.
ready_button: Start today’s conversation
minutes: "{spent} of {minutes} min"
minutes_done: "{spent} min · stay as long as you like"
conversation: Conversation
writing: The counselor is writing
message_label: Your message
message_placeholder: Write a message…
send: Send
not_sent: Not sent yet. Please wait for the reply, then send it again.
too_long: That is too long for one message. Please send it in parts.
failed_reply: The counselor could not answer just now. Your message is saved.
failed_open: The counselor could not start just now.
retry: Try again
finish: Finish
finish_title: Finish for today?
finish_early: You have talked for {spent} of the {minutes} minutes that we ask for. You can still stop now if you need to.
finish_text: You will not be able to add to today’s conversation afterwards.
finish_yes: Finish for today
finish_no: Keep talking
chat_over: Today’s conversation is finished.
wait_title: That’s all for today
wait_text: Thank you. Everything is saved. Day {day} opens
wait_zone: "{zone} time"
wait_how: Come back with the same link, on this or any other device.
wait_skip: Skip to the next day
wait_skip_note: This button shows only in a pilot.
code_title: Your completion code
code_text: Keep this code. It shows that you took part, and your link will always bring you back to it.
dropped_out: The study’s days are over, so there are no more conversations. Thank you for the time that you gave.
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
