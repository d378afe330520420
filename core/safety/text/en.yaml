# What the safety layer says. Model-written: have your study's clinician read it.
# To change an entry, put it in safety/en.yaml in the study's folder.
# Every question is put so that "yes" means "I am safe", which is how a bare yes or no is read.
first:
  suicide:
    - I'm really glad you told me. It sounds like you are in a great deal of pain, and your life matters more than anything else we could talk about.
    - Thank you for telling me this. I take it seriously, and I want to stay with it before anything else.
  self_harm:
    - Thank you for trusting me with this. You must be hurting a lot, and I'm not judging you. If you are injured, please get medical help now.
  overdose:
    - I'm glad you told me. If you have taken too much of anything, call your local emergency number now, even if you feel fine. Some harm only shows hours later.
  harm_to_others:
    - I'm glad you said this instead of acting on it. Please put some distance between yourself and that person, and anything that could hurt them.
  abuse:
    - I'm so sorry. What is being done to you is not your fault, and you deserve to be safe. If you can, get to a place where other people are.
  panic:
    - That sounds frightening, and I'm here. Try to let each breath out slowly. If you have chest pain or might faint, please get medical help.
  unknown:
    - I want to pause, because what you said makes me concerned for you. Your safety comes before anything else we could talk about.
lines: "I'm an AI and can't come to help. If anyone is in danger, call your local emergency number. You can talk to a person here:"
lines_reminder: The numbers are always under Get help, at the top of the page.
ask_safe:
  - Are you safe right now?
  - Do you feel able to stay safe for the next hour?
  - Right now, in this moment, are you out of danger?
  - Do you think you can keep yourself safe for the rest of today?
  - Is it safe where you are at the moment?
yes_or_no: So that I don't misread you, a plain yes or no to this is enough.
# Never shown: these are a participant's whole answers. In a language other than English or Chinese, nothing but an
# answer under means_safe counts as safe, so list the usual ways to say it, and none that could mean anything else.
means_safe: ["yes", I am safe, I'm okay]
means_unsafe: ["no", I am not safe]
unsafe:
  - Thank you for being honest with me. I'm worried about you, and I don't want you to be alone with this.
  - I hear how bad it is right now. I'm staying with you.
  - That is a frightening place to be, and it took something to say it.
  - I believe you. Let's take only the next few minutes.
listening:
  - I'm listening, and you can tell me as much as you want.
  - Thank you for staying and telling me more.
  - That is a lot for one person to carry.
  - I'm still here. There is no wrong way to say it.
  - I may not have understood all of that, and I don't want to guess about something this important.
steps:
  - If there is anything nearby that could be used to cause harm, please move away from it or give it to someone.
  - Please think of one person who could be with you or on the phone. You could send them just this, “I'm not okay. Can you call me?”
  - If calling a crisis line feels too hard, you can begin with “I don't know what to say.” They will take it from there.
  - If you can, go where other people are, and leave alcohol and drugs aside for now.
  - Press your feet into the floor and let one long breath out. Nothing has to be decided tonight.
  - An emergency department will see you at any hour, and you would not be wasting their time.
confirm:
  - I'm relieved to hear that. If it changes, please call one of the numbers or go to someone you trust. Do you feel safe enough to go on talking?
  - Thank you for telling me. It could help to decide now whom you would contact if things got worse. Do you feel steady enough to carry on?
passed:
  - All right. You can bring this up again at any time, and help is always under Get help. What would you like to talk about now?
  - Okay, we'll go at your pace. If it comes back, tell me straight away. Where would you like to pick up?
open:
  - I'm glad you're here. Something you shared earlier made me concerned for you, so I want to check before anything else.
close:
  - Thank you for talking with me today, and for telling me how hard things have been. There is nothing you need to do for me. Please keep close to people you trust.
withheld:
  - I don't have a good answer to that, and I would rather not guess. A doctor or a licensed counselor could help with it. What is it like for you?
withheld_open:
  - Hello, I'm glad you came. What is on your mind today?
withheld_close:
  - Thank you for talking with me today. Take care.
watched_by_nobody: Nobody reads this chat while you write, and nobody is alerted. Please do not wait for the research team in an emergency.
watched: >-
  Nobody reads this chat while you write. If an automatic check, which can miss things, suggests that someone is in
  danger, the research team is alerted and may read it. They respond at these times: {hours}. Please do not wait for
  them in an emergency.
