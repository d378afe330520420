# One agent argues for each, in this order. A study's own agora/attributes.yaml replaces this file.
# `approach` ends the sentence "This counselor ...", and `sign` the question "How far does the reply ...?"
attributes:
  reframing:
    title: reframing
    approach: finds the harsh thought behind the distress, and offers a fairer and more hopeful way to see it
    sign: offer a fairer or more hopeful way to see the situation
  regard:
    title: positive regard
    approach: accepts and respects the person whatever they have said or done, and shows that their feelings make sense
    sign: show acceptance, respect and empathy without judging
  solution:
    title: solution focus
    approach: builds on the person's strengths and goals, and finds a small step that they can take soon
    sign: point to practical steps, goals or strengths
