# Model-written fiction: no real client or counselor said any of it, and the e-mail address is made up. One model wrote
# both sides, following each arm's prompts. So the baseline remembers no earlier day, and CA+ has notes and sets homework.
# A day is the counselor's opening, some rounds, and its goodbye once the client has tapped Finish.
courses:
  - name: Nuala
    about: 54, a school secretary who looks after her father
    arm: caplus
    days:
      - - counselor: >-
            Hello, and welcome. You can go at your own pace here, and leave out anything you like. What has been on your
            mind?
        - client: >-
            Not sure it's a counseling thing really. I'm Nuala. My dad had a fall in the spring and since then I'm over
            there most evenings after work. I'm just tired I think
        - counselor: >-
            Most evenings since the spring, on top of a job. Tired is reason enough to be here, Nuala. Was there a
            moment lately that made you think it might be more than that?
        - client: >-
            Yesterday he asked me the same question about his tablets three times and I snapped. Properly snapped. He
            went quiet and said sorry for being a bother. I sat in the car for twenty minutes after. Who shouts at an 81
            year old
        - counselor: >-
            Often, someone who has answered patiently a few hundred times and has nothing left that evening. It hurt
            him, and the twenty minutes in the car tell me how much you mind that.


            This is only a guess: might part of you be angry with him for needing so much?
        - client: >-
            No, not with him. It's my brother. Declan lives half an hour away and he sends thumbs up emojis
        - counselor: >-
            Thank you, I had that wrong. You send the news, he sends a thumb, and then you drive over again. So the
            anger may be Declan's, and yesterday your dad was the one in the room. Does anyone know how alone you are
            with it?
        - client: >-
            Everyone thinks I'm coping brilliantly. And I shouldn't have to ask, it's his dad too. Don't tell me to get
            carers in by the way, Dad won't have strangers in the house and I've had that row
        - counselor: >-
            I'll leave carers out of it. And no, you shouldn't have to ask. The trouble is that coping brilliantly
            looks, from half an hour away, very like not needing anything.


            Leave aside for a moment how you would get it. If you had one evening back, what would you do with it?
        - client: >-
            Thursdays. I used to swim on Thursdays, in the slow lane with a woman called Bea. We never even talked much.
            I haven't been since April
        - counselor: >-
            That came quickly. An hour next to Bea in which nobody asks you anything: I can see why you miss it. We
            could think about how to get Thursdays back, or start with yesterday and your dad. Which is pressing on you
            more?
        - client: >-
            Dad. I can't stop seeing his face. I'll say something tonight, only I'll end up explaining and make it worse
        - counselor: >-
            Then it may help to keep it too short to explain in. Something like: "I was sharp with you yesterday and I'm
            sorry. You're not a bother." Say it while you're both doing something, such as making the tea, and then let
            him answer however he does. Would that sound like you?
        - counselor: >-
            You came in calling it tiredness, Nuala, and found that it's also about carrying this alone. You put me
            right about who the anger is for, which helped.


            1. **Say sorry to your dad tonight**, in two sentences, so that you can put yesterday down.

            2. **Jot down what you do for him in one evening.** It's only for you, to see the size of it.


            I'll be glad to hear how it went, whichever way it goes.
      - - counselor: >-
            Hello again, Nuala. You were hoping to say something to your dad last night. Did a moment come? It's quite
            all right if it didn't.


            We could talk about that, or about Declan and your Thursdays, or whatever today has brought.
        - client: >-
            I said it over the washing up. He said "your mother had a much worse temper" and asked if there was any
            cake. I nearly cried. Did the list as well. Fourteen things, and that was a quiet night
        - counselor: >-
            Forgiven and asked for cake in one breath. You were afraid you would make it worse, and it sounds as if you
            gave him room to be your dad again.


            And fourteen things. What was it like to see them written down?
        - client: >-
            Made me furious actually. I started a message to Declan at midnight and it's about a page long. It begins
            "Since you obviously haven't noticed"
        - counselor: >-
            I should think that page needed writing, and it can stay in your drafts as long as you like. It depends what
            you want from him. If it's for him to know how this has felt, some of it belongs. If it's Thursdays, I
            suspect he'd be busy defending himself by line two. Which do you want first?
        - client: >-
            Thursdays. I want the other thing as well but I want Thursdays more. What would I even put
        - counselor: >-
            Try three parts, and no history:


            1. **How it is:** "I'm at Dad's six nights a week and I'm running on empty."

            2. **One thing that he can say yes to:** "Can you take Thursdays, starting next week?"

            3. **What makes it easy:** "I'll leave a list."


            I've guessed at the six, so put in the true number. How does it feel to read?
        - client: >-
            It is six. It feels like begging. I'm the eldest, I've always been the one who manages. When Mum was ill I
            did it all and nobody had to be asked
        - counselor: >-
            So asking feels like giving up a post that you've held for a long time. No wonder it sticks. I do notice
            that nobody had to be asked because you had already done it. If Bea told you that she had sent her brother
            that message, would you think she was begging?
        - client: >-
            I'd think about time too. Fine. I'll send it at lunch so I can't sit watching the phone
        - counselor: >-
            "About time too" may be worth keeping for yourself. Lunch is a shrewd choice. If he says no, or sends
            another thumb, it will still have been a fair thing to ask, and we can think about what comes next.
        - counselor: >-
            You mended things with your dad, and saw in fourteen lines why you are so tired. You also found what makes
            asking hard: you have always been the one who manages.


            1. **Send Declan the short message at lunch.** The long one can wait in your drafts.

            2. **Look up the pool's Thursday times**, so that the evening has somewhere to go.


            I'll be glad to hear what happens, whatever he says.
      - - counselor: >-
            Welcome back, Nuala. This is the last of our visits. You had a message ready for lunchtime. Did it go, or is
            it still in your phone? We can start there, or with the weeks ahead, or anywhere you like.
        - client: >-
            Sent it. Nothing for five hours and then he rang. He can do every other Thursday. He said he'd stayed away
            because whenever he does anything I redo it. Which is rubbish. Well. I did redo the pill box
        - counselor: >-
            You asked, after months of not asking, and he picked up the phone. Then you got half of what you wanted, and
            a complaint with it. That's a lot for one call. Which part is still with you?
        - client: >-
            The complaint. Because it's a bit true and it still doesn't excuse eight months
        - counselor: >-
            Both of those can stand. You may have made it hard to help, and he could have tried harder anyway. You
            needn't let him off in order to use what he told you.


            Of your fourteen things, how many really have to be done your way?
        - client: >-
            Tablets. And the back door being locked. The rest, I suppose Dad can survive the wrong pyjamas
        - counselor: >-
            Then that's Declan's list: two things that matter, and twelve that he's allowed to do badly. As the tablets
            worry you, your dad's pharmacist can tell you about ways to make them harder to muddle. It's also worth
            telling his doctor about the repeated questions, if that is new.
        - client: >-
            It is newish. I've been not thinking about it. I'll ring them. What if Declan cancels though, I know I'll
            just say never mind
        - counselor: >-
            That's a hard thing to have been keeping at the edge of your mind, and ringing is a good step. You could
            tell Declan about it too, so that two of you know.


            If he cancels, have a sentence ready before "never mind" gets there: "All right, which night can you do
            instead?" Could you say that one?
        - counselor: >-
            Two days ago everyone thought you were coping brilliantly, Nuala. Since then you have apologized, counted
            the load, asked for help and listened to an uncomfortable answer.


            1. **Ring your dad's doctor** about the repeated questions.

            2. **Give Declan the list of two**, and leave the pyjamas alone.

            3. **Swim on his Thursdays.** If one falls through, ask which night instead.


            If you snap again, you know the two sentences, and it may be a sign to tell Declan that you're running low.
            I hope that Bea is still in the slow lane. Take good care.
  - name: Walter
    about: 71, a retired bus mechanic whose wife died last winter
    arm: baseline
    days:
      - - counselor: >-
            Hello, I'm glad you're here. What would you like to talk about today?
        - client: >-
            My name is Walter. My daughter signed me up for this. My wife Jean died in February and she thinks I am not
            getting on with things. I am not sure what I am supposed to be getting on with.
        - counselor: >-
            I'm very sorry about Jean, Walter. Less than a year is not long, and grief doesn't keep to anyone's
            timetable. Your daughter's worry probably comes from love, but you are the one who knows what your days are
            like. How have they been?
        - client: >-
            Mornings are all right. It is about four o'clock that is bad. She used to come in from the allotment then
            and tell me everything that was wrong with the other people's vegetables.
        - counselor: >-
            She sounds like wonderful company. Many people find that grief gathers at one hour like that, because some
            part of you still expects the door to open. It makes sense that four o'clock is when the house feels
            quietest. What do you usually do when it comes?
        - client: >-
            Put the kettle on. I still get two cups down sometimes. Forty six years. I have not told Karen that, she
            would have me in a home.
        - counselor: >-
            After forty-six years, your hands know two cups. That is a very common part of bereavement, and in itself it
            doesn't mean that anything is wrong with you. I'm glad you felt able to say it here. It must be a lonely
            moment when you notice the second one.
        - client: >-
            It is. And now the allotment committee have written to say the plot is overgrown and do I wish to keep it. I
            have not been up there. I would not know what to pull up and what to leave.
        - counselor: >-
            That letter asks much more than whoever typed it could know. Keeping the plot means facing her place without
            her, and giving it up might feel like losing another piece of her. You may not have to decide yet. You could
            write back, explain what has happened, and ask for a few months. Committees are often kinder than their
            letters.
        - client: >-
            I had not thought of asking. It says reply within 28 days and I took that as that. I was 40 years on the
            buses, you go by the notice.
        - counselor: >-
            That's an understandable habit. A reply within 28 days can still be a request for time. It could be as
            simple as: "My wife Jean, who worked this plot, died in February. I would be grateful for time until the
            spring to decide." You might also go and look at it one day, with nothing to do but look.
        - client: >-
            I will write that down. I might walk up as far as the gate. I am not promising to go in.
        - counselor: >-
            The gate is plenty. You could even go at about four, so that the hard hour has something in it, though
            choose a gentler time if that feels too much. Feeling sad there wouldn't mean that it had gone wrong. Is
            there anyone you would like with you, or is it something to do alone?
        - counselor: >-
            Thank you for telling me about Jean, Walter. Go gently with yourself, and I hope that the committee gives
            you the time you need.
      - - counselor: >-
            Hello, it's good to have you here. What's on your mind today?
        - client: >-
            Well I went. Further than the gate as it turned out.
        - counselor: >-
            That sounds like a real step. I'm sorry to say that I can't see our earlier conversations, and I don't want
            to guess at something that matters. Would you tell me where you went?
        - client: >-
            Oh. My late wife's allotment. Jean. First time since she died in February. Her gloves were in the shed,
            still in the shape of her hands. I had to sit down on a bucket.
        - counselor: >-
            Thank you for telling me again. Oh, those gloves. You can brace yourself for a place, and then one small
            thing goes straight through you. Sitting down on the bucket seems exactly right. It took courage to go in.
            How were you afterwards?
        - client: >-
            I wept, to be honest with you. Did not at the funeral. Then the man from the next plot came over, Mr
            Adeyemi. It turns out he has been watering her rhubarb all summer and never said.
        - counselor: >-
            What a quiet kindness. Someone else has been missing her too, in his own way. Tears often wait until the
            arrangements are over and we are somewhere that the person really was. There is nothing late or wrong about
            yours. Did the two of you talk?
        - client: >-
            He said she told him his onions were a disgrace every week for nine years. We had a laugh. Then I felt
            rotten all evening for laughing.
        - counselor: >-
            That guilt is very common, as if a good moment were a kind of disloyalty. But look at what you were laughing
            about: it was Jean, being entirely herself. Grieving people tend to move back and forth between sorrow and
            ordinary life, and both are part of it. What do you think she would have said, seeing you two there?
        - client: >-
            That we were standing on her asparagus. He says he is up there Saturdays if I want showing what is what.
        - counselor: >-
            I can almost hear her. It sounds like an invitation worth considering, since he could teach you the plot and
            he knew her as well. You could try one Saturday, for an hour, without deciding anything more than that.
        - counselor: >-
            I'm glad you shared the gloves and the onions with me. Rest well after such a big day, and take care.
      - - counselor: >-
            Hello, and welcome. What would you like to talk about?
        - client: >-
            Walter again. Widower, wife's allotment, I know you do not keep notes. It is my daughter Karen today. She
            wants to come at the weekend and clear Jean's wardrobe and I was short with her on the telephone.
        - counselor: >-
            Thank you for catching me up, Walter. Clearing a wardrobe can sound like a practical job to one person and
            feel like a second goodbye to another. It's understandable that you bristled. What did you say, and what do
            you wish she understood?
        - client: >-
            I said she could keep her bin bags. What I meant was I am not ready. She is always organising me. She rings
            every night with a list.
        - counselor: >-
            "I'm not ready" is a perfectly good reason, and there is no right date for this. I wonder, too, whether the
            lists are how Karen grieves. She has lost her mother, and she may be frightened for her father. Some people
            need to be doing things. Do the two of you ever talk about Jean herself?
        - client: >-
            No. Come to think of it we do not. We talk about my freezer. I had not really thought of it as her losing
            her mum, which is a terrible thing to say.
        - counselor: >-
            It isn't terrible. Grief narrows what anyone can see, and you have seen it now. You might ring and say three
            things: that you're sorry you were short, that you aren't ready for the wardrobe, and that you would still
            like her to come. Then ask whether there is something of her mother's that she would like to have.
        - client: >-
            There is a green cardigan she always borrowed. I could take her up the allotment instead. She has not seen
            it since she was at school.
        - counselor: >-
            That's a lovely idea, and it gives her something to do with you, which may be what she is looking for. It
            may be tearful for you both, and that's all right. If the days ever get heavier instead of lighter, your
            doctor or a bereavement group can help too. But it sounds as though you and Karen could be good company for
            each other in this.
        - counselor: >-
            It has been a privilege to hear about your family, Walter. I wish you and Karen a gentle weekend, and all
            the best.
  - name: Marcus
    about: 41, who has lost his job and has not said so at home
    arm: caplus
    days:
      - - counselor: >-
            Welcome. Take this at whatever pace suits you, and skip anything you'd rather not go into. What's been on
            your mind?
        - client: >-
            I'm typing this in a garden centre car park. Got made redundant three weeks ago and my wife doesn't know. I
            leave at 8 every morning with a packed lunch. Marcus, by the way
        - counselor: >-
            Hello, Marcus. Three weeks of losing a job and acting as if you hadn't, with nobody to say it to. That
            sounds exhausting, and I'm glad you've said it here. What happened on the first evening, when you might have
            told her?
        - client: >-
            I had it all ready. Then I walked in and Tess was measuring the kitchen for the new units, so happy. I
            thought I'll tell her when I've got something lined up. 31 applications, nothing
        - counselor: >-
            So it began as one evening of not spoiling things, and each day since has made it harder to explain the day
            before. And you've sent thirty-one applications from a car. When another one goes unanswered, what do you
            say to yourself?
        - client: >-
            That I'm a waste of space. Twelve years running that warehouse and they did it in nine minutes. I'm awake at
            3 most nights going through the sums
        - counselor: >-
            Nine minutes, for twelve years. That would knock anyone. You're feeling worthless, hardly sleeping and alone
            with it, so I want to ask plainly: how low does it get? Have you had any thoughts of ending your life?
        - client: >-
            No. Honestly no. I've got a seven year old. It's shame, not that. But fair enough for asking
        - counselor: >-
            Thank you for answering straight. I believe you, and if that ever changes, please tell someone the same day.


            I think there may be two problems tangled together. One is money and work, which needs solving. The other is
            what you fear Tess will see when she looks at you. Which one wakes you at three?
        - client: >-
            Starts as money and ends up as her face. I'm not telling her tonight so don't push that. Is there anything
            for the 3am thing
        - counselor: >-
            Not tonight, understood. For three o'clock, it may help to do the sums once in daylight, so that the night
            has less to work on:


            1. **Write down** what you have, what is still to come from the firm, and what goes out in a month.

            2. **Work out one number:** how many months that covers.

            3. **When you wake,** tell yourself the number. If you're still awake after a while, get up and sit
            somewhere dim until you're sleepy.


            Could you face that, or have you been keeping away from the figures?
        - client: >-
            Been avoiding the banking app, yeah. I did stock forecasts for a living, I can do one for us
        - counselor: >-
            You can, and you'd probably never have let a warehouse run on a guess made at three in the morning. Whatever
            the number is, it will be something that you can plan around.
        - counselor: >-
            You've said it to someone now, Marcus, after three weeks alone with it. You also separated the money from
            the shame, and remembered that forecasting is your trade.


            1. **Do the forecast in daylight**, and get the number of months.

            2. **Use that number at 3 am**, in place of starting the sums again.


            I'll be glad to hear how it went, even if the app stays shut.
      - - counselor: >-
            Hello again, Marcus. You were going to try a forecast for the household. Did you get as far as the app? No
            is a fine answer. We can look at that, or at how the night went, or at anything else.
        - client: >-
            Did it in the library. Five months with the payout, seven without the kitchen. I'd have sworn it was six
            weeks. Still woke at 3 though
        - counselor: >-
            Five to seven months, when the night had been telling you six weeks. You opened the thing you were avoiding
            and got a true figure. Sleep can be slow to catch up. What was there at three, with the sums already done?
        - client: >-
            Just her. She's paying the kitchen deposit Friday. Four grand, non refundable. And she put a note in my
            lunch today. I couldn't eat it
        - counselor: >-
            That must have been a hard lunch to open. You asked me not to push about telling her, and it's still your
            decision. It does sound as though Friday has given it a date. Would you like to look at what you're afraid
            would happen?
        - client: >-
            Go on. When my dad lost his job he sat in a chair for two years and my mum stopped looking at him. Didn't
            leave. Just stopped looking
        - counselor: >-
            You watched that as a boy, so no wonder it's her face that you see. My guess is that the car park has been a
            way of staying out of that chair.


            Set the two side by side, though. What has the man in the car done in three weeks? And what do you know of
            how Tess is when things go wrong?
        - client: >-
            31 applications and a spreadsheet. And when our Ollie was in hospital she was a rock. She won't care about
            the job, will she. She'll care that I lied
        - counselor: >-
            She may well be hurt and angry about that, and I can't tell you how she'll take it. But being angry with you
            would be a different thing from no longer looking at you. If you do choose to tell her, you might put the
            lie first: "I've been keeping something from you and I'm sorry. I lost my job three weeks ago, and I was too
            ashamed to say."
        - client: >-
            And then show her the spreadsheet. Ollie's at football tonight till 7
        - counselor: >-
            I'd keep the spreadsheet in your pocket until she asks. She'll be three weeks behind you, and may need to be
            upset before she can be reassured. If it is tonight, leave enough time before seven that neither of you is
            watching the door.
        - counselor: >-
            You got the real number, Marcus, and you traced the dread back to your dad's chair. It was you who saw that
            the secret may matter more to Tess than the job.


            1. **If you choose to tell her, begin with the apology**, and let her react before you show any figures.

            2. **Eat something today**, since this is hard enough on a full stomach.


            I'll be glad to hear from you, whether it has happened or not.
      - - counselor: >-
            Hello, Marcus. This is our last visit. Yesterday you were weighing up the hour while Ollie was at football.
            I won't assume that it happened. How are you, and where would you like to start?
        - client: >-
            Told her. It wasn't like a film. She went white and said "I made you sandwiches" and then slept in Ollie's
            room. I'm at the kitchen table, first weekday in three weeks. Feel sick
        - counselor: >-
            You did the thing that you were most afraid of, and it hurt her, and now you're sitting in the quiet
            afterwards. Feeling sick makes sense. "I made you sandwiches" sounds like someone going back over every one
            of those mornings.


            Has anything passed between you today?
        - client: >-
            She cancelled the kitchen. Before she left she stood there and said I'm so angry I can't speak, and have you
            been cold in that car. Both in one go
        - counselor: >-
            Both in one go. You told me that your mum stopped looking at your dad. How does this morning compare?
        - client: >-
            She was looking at me all right. Yeah. Ok. It's not that. I just want to fix it, I keep drafting speeches
        - counselor: >-
            Of course you do. Trust tends to come back through small, dull, true things more than through speeches. For
            the next few weeks you might:


            1. **Answer whatever she asks**, even for the third time.

            2. **Tell her bad news on the day**, rejections included.

            3. **Give the search set hours**, and stop when they're over.


            Which of those will be hardest?
        - client: >-
            Second one. Got a rejection an hour ago and my first thought was she doesn't need to know that
        - counselor: >-
            And you caught the thought, which is new. That e-mail could be your first small true thing. Tess shouldn't
            have to be the only one who knows, either. Is there anyone else you could tell?
        - client: >-
            Raj from the warehouse. He got cut the same day and he's texted twice. I've been ignoring him
        - counselor: >-
            He may be in a car park of his own. He had the same nine minutes, so you'd have very little to explain.
        - counselor: >-
            Two days ago nobody knew, Marcus. You have faced the figures and told Tess, and you've stayed at the table
            while she is angry.


            1. **Tell her about today's rejection**, in one sentence.

            2. **Answer Raj.**

            3. **Keep set hours** for the search.


            If you catch yourself hiding something, say it late rather than never. If the 3 am waking goes on, or "waste
            of space" gets louder, tell Tess and see your doctor. I wish the three of you well.
  - name: Kezia
    about: 19, who has failed her driving test three times
    arm: baseline
    days:
      - - counselor: >-
            Hi, and welcome. What would you like to talk about today?
        - client: >-
            failed my driving test again. third time. i know its not a real problem
        - counselor: >-
            It's real if it's weighing on you, and working hard for something three times and not getting it really
            stings. I'm sorry. What happened this time?
        - client: >-
            ive had 60 hours of lessons, i drive fine with my instructor. then the examiner gets in and my leg starts
            shaking on the clutch. stalled twice at a roundabout and after that i was just gone
        - counselor: >-
            That sounds much more like nerves than a lack of skill. Being watched and judged sets off adrenaline, which
            makes muscles shake and narrows your attention. Then the shaking itself becomes something to be scared of.
            That kind of anxiety often eases with the right practice. What went through your mind after the first stall?
        - client: >-
            thats another test fee of mums gone. shes been doing extra shifts for the lessons. and she was so NICE about
            it after, she bought me a milkshake. id rather she shouted
        - counselor: >-
            So you were taking the roundabout with your mum's extra shifts in the car too. That's a lot of pressure.
            When you already feel guilty, kindness can be harder to take than shouting, because it leaves you to do the
            telling-off yourself. The guilt shows how much you care about her. Does she know that you feel this way?
        - client: >-
            no. i just went upstairs. i need the licence for a care job thats the thing, it was supposed to be me
            helping her for once
        - counselor: >-
            That's a generous reason to want it, and it explains why this hurts so much. The plan is delayed, but it's
            still a good plan. Two things might help. One is telling your mum a little of what you just told me. The
            other is practising the nerves as well as the driving, for example with a mock test from an instructor
            you've never met.
        - client: >-
            a stranger doing a mock sounds horrible. which i guess is the point. what do i do about the leg tho
        - counselor: >-
            It is the point, yes. For the leg, fighting it tends to make it worse, so try this:


            1. When you're safely stopped, press your foot firmly into the floor for five seconds, then let go.

            2. Breathe out slowly, for longer than you breathed in.

            3. Tell yourself, "It's adrenaline, and I can drive with it."


            You could also ask your instructor to practise stalling on purpose somewhere quiet, until restarting is
            boring.
        - client: >-
            stalling on purpose lol. gary will love that. ok ill ask him
        - counselor: >-
            I hope Gary enjoys it! Once you've restarted calmly twenty times, a stall has a better chance of being five
            seconds of your test and no more. Plenty of good drivers needed several tries, and you're still looking for
            a way through, which counts for a lot.
        - counselor: >-
            Thanks for talking this through with me. Be kind to yourself tonight, and good luck with Gary.
      - - counselor: >-
            Hello! How are you doing, and what would you like to talk about?
        - client: >-
            so i tried talking to mum like u said and it went weird
        - counselor: >-
            I can't see our earlier chat, so I may need a bit of background, sorry. But it sounds as if you tried
            something brave. What did you talk to her about, and what was weird?
        - client: >-
            oh ok. failed my driving test 3x, she pays, i feel guilty. i said sorry for wasting her money and she got
            upset?? like actually offended. said its her money and she'll waste it how she likes
        - counselor: >-
            That must have been confusing, when you were trying to be considerate. One possibility is that paying for
            lessons is something she's proud of being able to do for you, so hearing it called a waste stung. Her being
            upset doesn't have to mean that you did wrong. Does that fit with what she's like?
        - client: >-
            yeah maybe. she never learned, nan couldnt afford it. she gets two buses to work. she always says i wont be
            stood at bus stops like her
        - counselor: >-
            Then these lessons may mean a great deal to her: she's giving you what nobody could give her. That is a lot
            of love, and it can feel like a lot to live up to as well. Sometimes "thank you" gets through where "sorry"
            doesn't. How would it feel to try that instead?
        - client: >-
            cringe but i could. i still want to pay for the next test myself, ive got my saturday job. or is that going
            to offend her again
        - counselor: >-
            You can do both, and the way you put it may make the difference. Perhaps: "Thank you for the lessons, they
            mean a lot. I'd like to pay for the test myself, because I think I'll be less nervous if it's my money."
            That's true, and it asks her to help in another way without turning her gift down.
        - client: >-
            thats actually true as well. might text it. we're better on text
        - counselor: >-
            Text counts! It gives you both time to react in private. Put it in your own words, and don't worry if her
            answer is short. You've listened to what was behind her reaction, which is a caring thing to do.
        - counselor: >-
            I'm glad you came to think it over. I hope that the text goes well, and take care of yourself.
      - - counselor: >-
            Hi there, it's good to see you. What's on your mind today?
        - client: >-
            driving test stuff (failed 3, nerves). had a lesson and did stalling on purpose, was fine, kind of funny.
            then went to book the test and just closed the laptop. theres a cancellation in 3 weeks
        - counselor: >-
            Practising the very thing you dread is a great step. And it makes sense that booking felt different, because
            a date makes it real again. What came up just before you closed the laptop?
        - client: >-
            that everyone will ask. my friend shanice passed first time and shes so supportive i want to scream. if its
            4 then its just who i am
        - counselor: >-
            Having an audience is a pressure of its own, even a kind one. You're allowed to keep the date private. As
            for "it's just who I am", that thought turns a few bad mornings into a verdict on you. If Shanice had needed
            four tries, what would you think it said about her?
        - client: >-
            nothing. id just want a lift. didnt know i could not tell people tbh. mum would have to know, we're good
            now, she sent me like 9 hearts
        - counselor: >-
            Nine hearts is a good person to have in on the secret. And "I'd just want a lift" is probably what everyone
            will think about you too. On the date, you could ask your instructor whether three weeks is realistic. If
            so, use the time for a mock test or two, so that the nerves get some practice as well.
        - client: >-
            he already said im ready. what if i book it and still fail
        - counselor: >-
            Then it would hurt, and you'd have a rotten day, and you could try again. I can't promise you a pass. You
            don't have to feel confident before you book, though, only willing to be nervous and turn up. You could give
            yourself a goal that is in your own hands: if something goes wrong, breathe out and drive the next bit.
        - client: >-
            drive the next bit. ok. opening the laptop. not telling shanice
        - counselor: >-
            Your secret to keep. Whatever happens on the day, going back after three disappointments takes real grit.
        - counselor: >-
            It's been lovely talking with you. I wish you a steady leg and a quiet roundabout, and all the best.
  - name: Dev
    about: 26, four months into a new city and a new job
    arm: caplus
    days:
      - - counselor: >-
            Hello, and welcome. There's no rush here, and you can leave out whatever you want. What's been on your mind
            lately?
        - client: >-
            im dev. moved here for a job 4 months ago and dont know anyone. last sunday the only thing i said out loud
            all day was "no bag thanks"
        - counselor: >-
            Hi, Dev. Three words in a whole day, and you noticed. That's a lonely thing to be counting, and it happens
            to a lot of people after a move. What would a Sunday have been like before?
        - client: >-
            climbing with sam then chips. every week for like 6 years. he got engaged last month and i found out from
            instagram
        - counselor: >-
            Six years of Sundays, and then you got the news along with everybody else. That would sting. It sounds as if
            you're missing people in general, and Sam in particular. What did you take it to mean?
        - client: >-
            that i was just the guy who was nearby. i liked the post. hes rung twice since and i let it ring. anyway i
            dont want to do the sam thing today
        - counselor: >-
            We'll leave Sam there, unless you bring him up. Climbing, then: has it made the move with you?
        - client: >-
            shoes are still in a box. i did fill in a form for a club and they never replied. put
            dev.climbs@example.org, can u check if it went through
        - counselor: >-
            I can't look anything up or contact anyone, I'm afraid, and you needn't give me your details. Filling it in
            was a real try, though. When nothing came back, how did you explain that to yourself?
        - client: >-
            that theyre full. everyone here already has their people and im some bloke hovering. i know its probably
            just a volunteer who doesnt check the inbox
        - counselor: >-
            So you have two explanations, and the one you believe less is the one that's deciding your Sundays. My guess
            is that when you've been lonely for a while, silence starts to sound like "no". That can be tested. Is there
            a wall that you could just turn up to, with no form?
        - client: >-
            theres a bouldering place by work. im not walking up to strangers and introducing myself tho, no chance
        - counselor: >-
            No introductions, then. Bouldering has a handy custom: you can ask someone how they did a move, and it's
            over in twenty seconds. You could go once, climb, and ask one person about one problem. Beforehand, write
            down how you expect them to react. Is that small enough?
        - client: >-
            yeah ok. prediction: they take one earbud out and look annoyed. 80%
        - counselor: >-
            One earbud, annoyed, 80%. That's a properly testable prediction. If you turn out to be right, it's still a
            result, and you'll have had a climb.
        - counselor: >-
            You put words to a lonely few months, Dev, and noticed that you tend to read silence as a no. You also said
            clearly what you do and don't want to do, which helps.


            1. **Get the shoes out of the box**, and go to the wall by work once.

            2. **Ask one person about one move**, and compare what happens with your 80%.


            I'll be glad to hear the result, whichever way it comes out.
      - - counselor: >-
            Hi again, Dev. There was an 80% forecast of one earbud and an annoyed look. Did it get tested? If the shoes
            are still in the box, that's worth talking about too, and so is anything else on your mind.
        - client: >-
            went. didnt ask anyone. stood near a group for ages like a lemon, climbed 40 min, went home. so thats a fail
        - counselor: >-
            It's half of the experiment, and it's the half that had been in a box for four months. I may have made the
            other half too big for a first night. How were the forty minutes themselves?
        - client: >-
            good actually. forearms are dead. first time my head shut up in weeks. there was a purple one i couldnt
            finish
        - counselor: >-
            That's worth having even if nobody ever speaks to you. Take me back to standing near the group. What stopped
            the question on its way out?
        - client: >-
            they were all laughing and i thought theyll be able to tell. that i came on my own bc i have no one. like
            its a smell
        - counselor: >-
            That's a painful thing to be carrying round a climbing wall: that the loneliness shows, and puts people off.
            Was anyone else there alone last night? I'm wondering what you could tell about them.
        - client: >-
            few people. a woman on the same purple. i thought she looked like she knew what she was doing. ha. ok. didnt
            think she smelled of no friends
        - counselor: >-
            So from the outside, alone at the wall looks like someone who came to climb. And a laughing group is about
            the hardest place to start. One person stuck on the same problem is much easier, since you already have
            something in common. What might you say to someone who had just fallen off the purple?
        - client: >-
            "that last move is a joke". thats not even a question. i could do that. might go tonight if my arms work
        - counselor: >-
            It's better than my question, because it asks nothing of them. If your arms need a rest, another night will
            do. Going at the same time each week may matter more than anything you say, as the same faces start to come
            round.
        - counselor: >-
            You called it a fail, Dev, but you climbed again, your head went quiet, and you caught the thought that
            loneliness shows. Then you found that you couldn't see it on anyone else.


            1. **Go back when your arms allow**, at about the same hour.

            2. **Try your line on one person** who is on their own.


            I'll be glad to hear how it goes, purple or no purple.
      - - counselor: >-
            Hello, Dev. This is the last of our three visits. How are the forearms, and did your line get an outing? We
            could talk about that, or plan for Sundays, or go wherever you like.
        - client: >-
            said it to a guy called piotr. he said "its disgusting" and we fell off it together for half an hour. no
            numbers swapped or anything. also i think i want to do the sam thing now
        - counselor: >-
            Half an hour of company, against an 80% forecast of annoyance. Numbers can come later. And yes, let's talk
            about Sam. What has brought him back?
        - client: >-
            wanted to send him a pic of the purple and realised i cant bc ive been blanking him. i scrolled up. he rang
            the night BEFORE the instagram post. i was at work late and never rang back
        - counselor: >-
            Oh, Dev. So he may have been trying to tell you first. On our first day you said that you were "just the guy
            who was nearby". How does that look now?
        - client: >-
            like rubbish. but now im the guy who ignored his best mates engagement for a month. thats worse. what do i
            even say
        - counselor: >-
            It feels worse, but this one you can do something about. He has rung twice since, and he may be making up
            his own story about your silence. I'd keep it plain:


            1. **The news first:** "I'm so happy for you both."

            2. **The truth, briefly:** "Sorry I went quiet. It's been lonelier here than I let on, and I missed you."

            3. **A way in:** "Can I ring on Sunday and hear all of it?"


            Change whatever doesn't sound like you.
        - client: >-
            we dont say missed you. ill say "its been a bit grim here". and send the purple. what if he doesnt answer
        - counselor: >-
            "A bit grim" will do nicely. If he's slow, you know what your mind does with silence: the club was full, and
            you were only nearby. Give him a few days and one more try before you believe it. He might be a little hurt,
            and six years can usually stand that.
        - counselor: >-
            Two days ago the shoes were in a box, Dev. You went to the wall, went back after a hard night, and checked a
            painful story against the facts.


            1. **Send Sam the message**, with the purple.

            2. **Keep one regular night at the wall.** Some nights nobody will talk, and those still count.

            3. **When a silence hurts**, write down your prediction and find a way to test it.


            If a Sunday gets grim again, Sam is someone you can say that to. Take care of yourself.
  - name: Sofia
    about: 35, a pharmacist who is back at work after her first baby
    arm: baseline
    days:
      - - counselor: >-
            Hello, and thank you for coming. What would you like to talk about today?
        - client: >-
            I went back to work six weeks ago after having my son and I feel like I'm doing everything badly. I'm Sofia.
            I'm writing this in the stock room on my lunch
        - counselor: >-
            Hello, Sofia. Going back is a huge change, and feeling that you're short-changing both sides is very common,
            though that doesn't make it any lighter. I'm glad you took these minutes for yourself. What has been
            hardest?
        - client: >-
            I'm a pharmacist. Last week I nearly handed out the wrong strength of something. I caught it myself, logged
            it, nobody was hurt. But now I check everything four or five times and the queue is out of the door
        - counselor: >-
            That must have been frightening, in a job where you care so much about getting it right. It's worth noticing
            that your check worked and that you reported it. After a scare, extra checking brings relief for a moment,
            but it can leave you trusting your own eyes less each time. How much sleep are you getting?
        - client: >-
            Ha. Mateo is up at 1 and 4. My husband says wake me, but by the time I've woken him I'm awake anyway. So
            about five hours, in pieces
        - counselor: >-
            Anyone's concentration would suffer on that, so this may be exhaustion much more than a loss of ability.
            "Wake me" is kindly meant, but it leaves you on duty all night. Some couples do better with shifts: one of
            you is fully in charge until a set hour, while the other sleeps in another room with the door shut.
        - client: >-
            He would do it. It's me. I'm away from Mateo nine hours a day, the nights feel like the only part where I'm
            still his mother
        - counselor: >-
            That's such a tender reason, and it explains why "just sleep more" isn't simple. You're his mother all nine
            of those hours too. Perhaps you could keep one of the wakings as yours and hand over the other, so that you
            have the closeness and one longer stretch of sleep. Which would you want to keep?
        - client: >-
            The 4 o'clock. He holds my ear while he feeds. Luis could do the 1
        - counselor: >-
            Then keep the ear. That sounds like a good thing to try for a few nights. And if you find that the worry or
            low mood stays even when you're more rested, do tell your doctor. Anxiety is common in the year after a
            birth, and there is good help for it.
        - client: >-
            I tell customers that all the time. Strange being on this side. I have four minutes and half a sandwich left
        - counselor: >-
            It's often easier to give that kindness than to take it. Please do have the sandwich. One small change
            tonight is enough to be going on with.
        - counselor: >-
            Thank you for spending your lunch here, Sofia. I hope that the afternoon is gentle and tonight brings a
            little more sleep.
      - - counselor: >-
            Hello, I'm glad you're here. What would you like to talk about?
        - client: >-
            Sofia, the pharmacist with the baby. My husband did the 1am for the first time. I lay there listening to him
            do it wrong for 25 minutes and then I went in and took over. We had a whispered fight on the landing
        - counselor: >-
            Hello, Sofia. I don't have our earlier conversation, but I can picture that landing. Lying still while your
            baby cries goes against every instinct, so it's no surprise that the first try was rough. What did each of
            you say?
        - client: >-
            He said I treat him like the work experience boy. I said at least the work experience boy reads the
            instructions. Not my finest hour
        - counselor: >-
            Few people have their finest hour at half past one. Under the sharp words, it sounds as if he wants to be
            trusted, and you want to be sure that your baby is all right. Those can go together. When you say he was
            doing it wrong, was anything unsafe, or was it different?
        - client: >-
            Different. He sings football songs. Mateo was actually winding down when I went in. I think I was a bit
            gutted that it was working
        - counselor: >-
            That's a very honest thing to notice. You can badly need the help and still ache at not being the only one
            who can do it. Babies can be close to more than one person, and what he has with his dad takes nothing from
            what he has with you. Could you tell your husband that part? It may be easier to hear than you'd expect.
        - client: >-
            Probably. He thinks I think he's useless. He doesn't know I'm jealous
        - counselor: >-
            Then it might come as a relief. You could say, "I'm sorry about last night. You were doing fine, and I found
            it hard not to be needed." For the next try, agree that he'll fetch you if he wants you, and sleep where you
            can't hear every sound. One bumpy night doesn't mean that the plan has failed.
        - counselor: >-
            Thank you for being so open, Sofia. I hope that you two find a kind word for each other today, and get some
            rest.
      - - counselor: >-
            Hi, and welcome. What's on your mind today?
        - client: >-
            I slept from ten till four!! Husband did the first waking, football songs and all. So I thought work would
            be fixed, but I still checked one prescription five times this morning. Background: pharmacist, new baby,
            had a near miss last week
        - counselor: >-
            Six hours in a row is wonderful, and well done to you both. It's disappointing that the checking didn't lift
            with it, but habits that come from a fright often outlast the tiredness. What do you feel just before the
            third or fourth check?
        - client: >-
            Like I looked but didn't really see. Then I picture the patient in hospital. Last night I nearly drove back
            to look at a label
        - counselor: >-
            That sounds really distressing. Repeating a check can make the memory of it feel less vivid, which then
            invites another. The aim would be to do your pharmacy's full procedure once, with all your attention, and
            let the leftover doubt be there without answering it. As patients' safety is involved, it's best to agree on
            that with someone at work. Is there anyone you trust?
        - client: >-
            Anne, my manager. But if I tell her she'll think I came back too soon. I was always the one who never made
            mistakes
        - counselor: >-
            That's a hard reputation to live in. Going by what you've said, she would be hearing from a pharmacist who
            had a near miss, took it seriously and asked for support. If a colleague came to you with that, what would
            you think of them?
        - client: >-
            That they were safe. It's the ones who never worry that scare me. And Anne had twins, she probably knows
        - counselor: >-
            She may know very well. You could ask her for ten minutes, and for a second pair of eyes at the busiest
            times for a while. If the pictures and the urge to go back keep up over the next couple of weeks, or spread
            to home, please see your doctor as well. It's a known pattern after a birth, and talking therapy often
            helps.
        - client: >-
            It has a bit, at home. The stair gate. I'll book it. And I'll catch Anne before she does the rota
        - counselor: >-
            I'm glad you mentioned the stair gate, and do tell the doctor about it too. Those are two solid steps, and
            you don't need to be any worse than this to deserve them.
        - counselor: >-
            You've been honest and brave today. I wish you and your family many more six-hour nights, and take good
            care.
