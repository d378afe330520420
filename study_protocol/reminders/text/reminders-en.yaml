# Others may see this on a lock screen or in a shared inbox, so it does not say what the study is about.
subject: Your reminder for today
day: |
  Today's part of the study is ready when you are.

  {link}

  This message is for you alone, so please don't forward it.

  To stop these reminders: {stop}
unfinished: |
  A few questions are still waiting from last time. They count as part of it, and take only a few minutes.

  {link}

  This message is for you alone, so please don't forward it.

  To stop these reminders: {stop}
questions: |
  It is time for some questions. Your answers matter, however much or little you have done since the last ones.

  {link}

  This message is for you alone, so please don't forward it.

  To stop these reminders: {stop}
last_questions: |
  A few last questions are waiting, and then you have finished the study.

  {link}

  This message is for you alone, so please don't forward it.

  To stop these reminders: {stop}
unconfirmed: |
  That link works in the browser that you used before. Anywhere else, use your personal link. To have it in each reminder, confirm this address under “Your study”, then “Choose or stop reminders”.
code_subject: Your code for reminders
code: |
  Your code is {code}

  Type it on the page where you asked for reminders.

  If you did not ask for any, somebody has mistyped their address. Please ignore this message, and give the code to nobody.
