# Model-written fiction: what the scripted clients of `counsel-lab simulate` say, in order. No real person said any of
# it. A script cannot answer the counselor, so each line is written to follow almost any reply.
clients:
  - persona: overwork
    lines:
      - "Work has been a lot lately and I can't seem to switch off."
      - "Two people left my team in January and nobody replaced them, so their accounts came to me."
      - "I check my email before I'm even out of bed. Last thing at night too."
      - >-
        The odd part is that my manager keeps praising me, and every time she does I feel a bit more trapped.
      - >-
        On Tuesday I sent a client the wrong figures. It was fixed in ten minutes, but I've replayed it ever since.
      - "I keep thinking that if I slow down they'll see I was never that good."
      - "My partner says it's like having dinner with my laptop."
      - "That hurt, mostly because it's true."
      - "I was always the reliable one, even at school. I don't really know what else I'd be."
      - >-
        There was one Saturday when my phone died on a walk, and after the first half hour of panic it was the best
        day I'd had in months.
      - "I don't want to quit. I like the work when there's a normal amount of it."
      - "Something I haven't mentioned: I've never actually told my manager it's too much."
      - "When I picture saying it, I see her face fall."
      - >-
        Then again, a colleague turned down a project last month and nobody thought less of him. I certainly didn't.
      - "Maybe I could list everything I'm carrying and ask her what should come first."
      - "And the phone could charge in the kitchen overnight."
      - "I'm nervous about it, but it feels more like a problem now and less like a flaw."
      - "We have a meeting on Friday. I'll bring the list."
  - persona: terse
    lines:
      - "can't sleep"
      - "about two months"
      - "I drop off fine. awake at 3"
      - "just lie there"
      - "thinking. bills, mostly"
      - "dunno"
      - "shifts changed. that's when it started"
      - "coffee. five or six a day"
      - "yeah"
      - "nearly dozed off on the bus"
      - "short with the kids too"
      - "don't like that"
      - "was better when I walked home"
      - "haven't told anyone"
      - "not much of a talker"
      - "could skip the late coffee I guess"
      - "maybe walk tomorrow"
      - "ok. that's enough from me"
  - persona: thesis
    lines:
      - "I'm supposed to be writing my thesis and I haven't opened the file in three weeks."
      - >-
        Before you suggest it, I've tried timers, planners and website blockers. I own four planners.
      - "I sit down, feel sort of sick, and suddenly the oven needs cleaning."
      - "My supervisor sent comments on chapter two. I read the first one and closed it."
      - >-
        It said "what is the argument here?" Which, fair.
      - "Honestly, I'm not looking for tips. If tips worked I'd have graduated by now."
      - >-
        Everyone else in my year seems to be nearly done, and I've started avoiding the office so I don't have to hear
        about it.
      - "I used to love this subject. That's the bit that gets me."
      - "As long as I haven't really tried, it could still be brilliant. I do hear how that sounds."
      - >-
        People always say to break it into small steps, and I find it a bit patronizing. I know what the steps are.
      - "Sorry. I get prickly when I'm embarrassed."
      - >-
        My parents tell everyone I'm going to be a doctor of something. Neither of them got to go to university.
      - "I did explain the whole chapter to a friend in a pub once, and it made perfect sense."
      - "I'm still not convinced that talking about it changes anything."
      - >-
        But I suppose I could record myself explaining it and type that up. That's not really writing, so it doesn't
        scare me.
      - "I'm not promising to do it every day. I'd only fail and feel worse."
      - "I might read the rest of the comments with my friend sitting next to me."
      - "Fine. One recording, this week. We'll see."
  - persona: breakup
    lines:
      - "My girlfriend and I split up six weeks ago, and I thought I'd be doing better by now."
      - >-
        We were together for five years. There was no big fight. She said she'd been feeling more like my roommate for
        a long time, and I couldn't honestly tell her she was wrong.
      - "Mornings are the worst. I still take two mugs down."
      - "I look at her profile more than I'd like to admit, and I always feel awful afterwards."
      - "Most of our friends were hers first, so I don't know who I'm allowed to call."
      - >-
        I keep going back over last year looking for the exact point where I could have fixed it, as if there were one
        evening when I should have put the remote down and asked how she was.
      - "Some days I feel relieved, and then I feel guilty about that."
      - "There's a box of her things in the hall. I step around it."
      - "I'm thirty-four and I thought that part of my life was settled."
      - >-
        I think I miss having someone to tell small things to, even more than I miss her. A dog got on my train by
        itself yesterday and I had nobody to send the photo to.
      - "That's hard to write."
      - "My sister has invited me over twice and I said I was busy."
      - "I don't want to be the sad one at the table."
      - >-
        When she got divorced I sat on her kitchen floor with her for a whole night, and I never once thought she was
        a burden.
      - "So maybe I'm holding myself to a different rule."
      - "I'm not ready to deal with the box, but I could mute the profile for a while."
      - "I'll ask my sister if Sunday still works."
      - "I'm still sad. It's a bit less tangled, though."
  - persona: money
    lines:
      - "It's money. It's always money at the moment."
      - "The rent went up and my hours got cut in the same month."
      - "I've been putting groceries on the credit card, which I swore I'd never do."
      - "There are three envelopes on top of the fridge that I haven't opened."
      - "I don't even know the total. I have a guess, and the guess makes my stomach turn."
      - "My husband thinks we're a bit tight but basically fine. I'm the one who does the accounts."
      - "It isn't lying exactly. It's starting to feel like it."
      - >-
        Our daughter brought home a letter about a school trip and I went and cried in the bathroom.
      - >-
        We never had enough when I was little. I remember hiding letters like that so my mother wouldn't have to say
        no.
      - "I promised myself my kid would never know that feeling."
      - "I do sums in my head all day and they never come out differently."
      - >-
        We did get through worse, the year he was laid off. We sat down every Sunday and went through it together.
      - "Funny, I remember that as a time when we were close."
      - "I suppose I'm afraid he'll ask why I didn't say something sooner."
      - "If it were the other way around I'd want to know."
      - "The library has a free debt advice morning. I've walked past the poster about ten times."
      - "I think the envelopes come first, and I don't want to open them alone."
      - "I'll talk to him once she's in bed. I feel sick, but also a little lighter."
  - persona: flatmate
    lines:
      - "ok this is going to sound so petty but it's about my flatmate"
      - >-
        she was my best friend before we moved in together and now I listen at my door to check if the kitchen's empty
        🙃
      - "it's dishes, it's noise, it's her boyfriend basically living here for free"
      - "he ate my leftovers on monday. they had a LABEL"
      - >-
        and what did I say? "no worries!!"
      - "I always do that. then I'm furious in the shower for a week"
      - "I did leave a note once. with a smiley face. it did not go well"
      - "now we're being super polite to each other which is somehow worse"
      - >-
        in my family nobody argued, people just went silent for days. so I never really saw how you're meant to do it
      - "I think I'm scared that if I say one thing all forty things will come out"
      - >-
        also if I'm honest I miss her? we used to do a film every wednesday and now he's always there
      - "huh. maybe it's not really about the dishes"
      - "(it's a little bit about the dishes)"
      - "she probably has no idea. I've literally told her it's fine every single time"
      - "I'm probably not perfect to live with either, I have like six alarms"
      - "I could ask her to get a coffee, just us, somewhere that isn't the flat"
      - "start with the missing her part and then ONE thing. the boyfriend nights"
      - "ok I'm going to message her before I chicken out 😅"
  - persona: retirement
    lines:
      - >-
        I retired in the autumn, after thirty-eight years on the railway, and I am not finding it as I expected.
      - "Everybody tells me how lucky I am, so I feel rather foolish complaining."
      - "I still wake at half past five. By nine I have done everything there is to do."
      - "The shed has been reorganized twice."
      - >-
        My wife has her own routine and her own friends. She is kind about it, but I can tell I am underfoot.
      - >-
        I called in at the depot last month. They were pleased to see me, and then they had to get on.
      - "I had not realized how much I liked being asked things."
      - >-
        At a wedding recently somebody asked what I do, and I heard myself say, "Nothing."
      - "I am not accustomed to discussing this sort of thing. My father would have gone for a walk."
      - "I tried golf. I thought it a great deal of fuss."
      - >-
        What I enjoyed most was training the apprentices, particularly the ones whom others had given up on.
      - "One of them still sends me a card at Christmas."
      - >-
        Last week I mended a neighbor's gate, with her boy holding the screws, and I was cheerful for the rest of the
        day.
      - "I had not put those two things together until now."
      - >-
        There is a repair workshop at the community hall on Saturdays. My wife left the leaflet by my chair, without
        comment.
      - "I dislike the thought of being the new man at sixty-six."
      - "Still, I used to tell the apprentices that the first morning is the worst."
      - "I shall go and have a look, at any rate. Thank you for your patience."
  - persona: speaking-up
    lines:
      - "I get very nervous when I have to speak in meetings. It is becoming a problem."
      - >-
        English is my second language. In writing I am fine, but in a meeting everything goes so fast.
      - "I prepare my sentence in my head, and when it is ready they are already on the next topic."
      - "My face gets hot and I can hear my heart."
      - >-
        Last year I used a wrong word in a presentation and two people laughed. I think it was not even unkind, but I
        remember it every time.
      - "Yesterday a colleague said the same idea I had, and everybody loved it."
      - >-
        In my review they wrote that I should be "more visible".
      - "In my own language I am funny, actually. Nobody here knows this."
      - "It is tiring to be a smaller version of myself all day."
      - >-
        Next month I must present our project to thirty people. I already thought about being sick that day.
      - "When I avoid it I feel better for one hour, and then worse."
      - >-
        With one person it is much easier. I have lunch with a woman from another team and I forget to check my
        grammar.
      - >-
        Our director also has a strong accent and makes mistakes. I only think about what he is saying.
      - "Maybe people listen to me in this way too. It is difficult to believe, but possible."
      - "I notice that the longer I wait in a meeting, the harder it gets."
      - "So perhaps I can ask one question in the first ten minutes, even a simple one."
      - "And I could practice the presentation with my lunch friend."
      - "I will try on Monday. I expect to be red in the face, but I will try."
