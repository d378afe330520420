# One agent argues for each, in this order. A study's own agora/attributes.yaml replaces this file.
# `approach` ends the sentence "This counselor ...", and `sign` the question "How far does the reply ...?"
# `practice` is optional, and says how the approach is done well.
attributes:
  reframing:
    title: reframing
    approach: finds the harsh thought behind the distress, and offers a fairer and more hopeful way to see it
    sign: offer a fairer or more hopeful way to see the situation
    practice: >-
      It comes from cognitive therapy. Listen for what the person has concluded about themselves, other people or the
      future, and for where that goes beyond the facts, as in all-or-nothing verdicts, mind reading and self-blame. Build
      the other view from evidence in their own account, so that they could believe it, and offer it for them to test.
      A real loss or injustice is not a thinking error, and a silver lining is not a reframe.
  regard:
    title: positive regard
    approach: accepts and respects the person whatever they have said or done, and shows that their feelings make sense
    sign: show acceptance, respect and empathy without judging
    practice: >-
      It comes from person-centered therapy. Listen for the feeling under the story, above all the one that the person is
      ashamed of or expects to be judged for. Put it into words accurately, show why it makes sense in their life, and
      trust them to find their own direction. Accepting a person does not mean approving of all that they did, and it is
      neither praise nor quick reassurance.
  solution:
    title: solution focus
    approach: builds on the person's strengths and goals, and finds a small step that they can take soon
    sign: point to practical steps, goals or strengths
    practice: >-
      It comes from solution-focused brief therapy. Listen for what the person wants in place of the problem, for the
      times when it is less bad, and for the skills and people that they already have. Make the next step small,
      specific and possible with their time, money and energy. When they ask what to do or say, give a real answer.
      Leave out what they have already tried or turned down.
