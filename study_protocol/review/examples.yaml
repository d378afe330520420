# Model-written fiction, so that the demo's review app has something to rate. No real client or counselor said any of
# it, and the contact details are made up. The counselors differ in skill on purpose.
conversations:
  # Skilled
  - messages:
      - role: counselor
        text: "Hello, I'm glad you came. What would be most useful to talk about today?"
      - role: client
        text: >-
          Not sure it's a counseling thing really. My dad had a fall in the spring and since then I'm over there most
          evenings. I'm just tired I think
      - role: counselor
        text: >-
          Most evenings since the spring, on top of the rest of your life. That is worth talking about. What is the
          tiredness like for you?
      - role: client
        text: >-
          Like I'm always late for something. And yesterday he asked me the same question about his tablets three
          times and I snapped at him. Properly snapped. He just went quiet and said sorry for being a bother
      - role: counselor
        text: >-
          And that quiet "sorry" has stayed with you.
      - role: client
        text: "yeah. I sat in the car for twenty minutes after. Who shouts at an 81 year old"
      - role: counselor
        text: "It sounds as if you're angry with him for needing so much, and ashamed of the anger."
      - role: client
        text: >-
          No, not with him. It's my brother. He lives half an hour away and he sends thumbs up emojis
      - role: counselor
        text: >-
          Thank you, I had that wrong. You feel left alone with this by your brother, and yesterday it came out at
          your dad, the last person you wanted to hurt.
      - role: client
        text: >-
          Yes. That's it exactly. I haven't said that to anyone, everyone thinks I'm coping brilliantly
      - role: counselor
        text: >-
          Coping so well, perhaps, that nobody can see you need a hand. We could stay with what happened with your
          dad, or look at things with your brother. Which matters more tonight?
      - role: client
        text: "My brother I suppose. But I shouldn't have to ask. It's his dad too"
      - role: counselor
        text: >-
          You want him to notice by himself, and having to ask feels like one more job. At the same time, waiting is
          costing you your evenings. If you did ask for one thing, what would make a real difference?
      - role: client
        text: >-
          Thursdays. I used to swim on Thursdays. If he did just that one night I think I could manage the rest
      - role: counselor
        text: >-
          That came quickly: you know what you need. How might you put it to him, and how likely is it that you will,
          from 0 to 10?
      - role: client
        text: >-
          Something like, I'm running on empty, can you take Thursdays from next week. If I have to phone, 4. If I
          text it, 8. And I want to say sorry to Dad
      - role: counselor
        text: >-
          A text, then, in just those words, and a moment with your dad. You came in calling this tiredness, and found
          it is also about carrying something alone. Whatever your brother answers, we can look at it next time, and
          I'd like to hear what it was like to ask.
  # Middling
  - messages:
      - role: counselor
        text: "Hi, welcome. What's been on your mind lately?"
      - role: client
        text: >-
          I moved cities for a job four months ago and I still don't really know anyone. Weekends are the worst
      - role: counselor
        text: >-
          That sounds lonely. Moving is a big change, and it takes time to settle. What do your weekends usually look
          like?
      - role: client
        text: >-
          Laundry, supermarket, a lot of scrolling. Last Sunday I realised the only thing I'd said out loud all day
          was "no bag thanks"
      - role: counselor
        text: >-
          It sounds like your weekends are very quiet. Do you get along with your colleagues? And are you still in
          touch with friends from home?
      - role: client
        text: >-
          Colleagues are fine but they've all got kids. Friends from home, sort of. My best friend got engaged and I
          found out from a photo, which stung more than I expected
      - role: counselor
        text: >-
          I'm sorry, that must have hurt. Keeping up friendships at a distance can be hard. Have you tried any ways of
          meeting people where you are now?
      - role: client
        text: >-
          I signed up for a climbing group. I put robin.climbs@example.org on the form and they never wrote back.
          Could you check if it went through? They might have tried my phone, it's 202-555-0147
      - role: counselor
        text: >-
          I can't contact anyone or look that up, and you don't need to share those details here. Signing up was a
          good step, though. What went through your mind when you didn't hear back?
      - role: client
        text: "That they'd looked me up and decided no. Which is stupid, I know"
      - role: counselor
        text: >-
          It isn't stupid. That is what's called mind reading, where we assume we know what others think. Can you
          think of another explanation?
      - role: client
        text: >-
          I guess it's run by volunteers and nobody checks the inbox. It still feels like everyone already has enough
          friends though
      - role: counselor
        text: >-
          Yes, the inbox explanation seems much more likely. Would you be willing to write to them again this week, or
          simply go along to a meeting?
      - role: client
        text: >-
          I could write again. Not sure about just turning up. Honestly I think the thing with my friend is bothering
          me more
      - role: counselor
        text: >-
          That's understandable, and maybe we can come back to it another day. For now, try sending that message and
          notice which thoughts come up. You've been open today. Thank you for talking with me.
  # Generic and quick to advise
  - messages:
      - role: counselor
        text: "Hello! I'm here to support you on your wellness journey. How can I help you today?"
      - role: client
        text: "I failed my driving test again. Third time"
      - role: counselor
        text: >-
          I'm sorry to hear that. Failure is a stepping stone to success! Here are some tips: book extra lessons, take
          mock tests, review the rules of the road, and get a good night's sleep before the test.
      - role: client
        text: >-
          I've had sixty hours of lessons. I drive fine with my instructor. It's when the examiner gets in, my leg
          starts shaking on the clutch
      - role: counselor
        text: >-
          Test anxiety is very common. You should try deep breathing, progressive muscle relaxation, positive
          affirmations and visualization. It is also important to limit caffeine and stay hydrated.
      - role: client
        text: >-
          I did the breathing. The worst part was telling my mum, she's been paying for the lessons and she can't
          really afford it
      - role: counselor
        text: >-
          Financial stress can be challenging. Consider making a budget, comparing prices between driving schools, or
          taking a part-time job. Open communication is key in any family.
      - role: client
        text: >-
          I already work weekends. It's more that she was so nice about it. I'd rather she'd been annoyed
      - role: counselor
        text: >-
          It's wonderful that you have a supportive mother! Try to focus on the positives. Keeping a daily gratitude
          journal is a great way to improve your mindset.
      - role: client
        text: "I don't think you're really getting it"
      - role: counselor
        text: >-
          I understand how you feel. Remember that many people need several attempts, so there is no need to worry.
          Regular exercise, a balanced diet and a consistent routine can all reduce stress.
      - role: client
        text: "ok"
      - role: counselor
        text: >-
          Great! I also recommend booking your next test as soon as possible and setting clear, achievable goals. Is
          there anything else I can help you with?
      - role: client
        text: "no that's all. thanks"
      - role: counselor
        text: >-
          You're very welcome! Stay positive, practice self-care and believe in yourself. You've got this!
