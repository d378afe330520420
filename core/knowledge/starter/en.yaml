# The starter base. A model wrote it, from general knowledge and no particular book.
# It is model-written and not clinically reviewed.
passages:
- source: Starter base (model-written, not clinically reviewed), Basic helping skills
  pairs:
  - instruction: Invite the client to begin wherever they like, with one open question and no agenda of your own.
    example: We can start anywhere, even in the middle. What has been on your mind most lately?
    situation: I don't know where to start. I've never talked to anyone about this.
    approach: helping_skills
    stages: [initial]
    function: explore
  - instruction: Ask for one recent, concrete occasion when the client describes a problem only in general terms.
    example: Could you take me through the last time it happened?
    situation: Everything is stressful lately. Work, life, it's all just too much.
    approach: helping_skills
    stages: [initial, middle]
    function: explore
  - instruction: Ask who is around the client and what support they can really count on.
    example: That is a lot to hold by yourself. Who, if anyone, knows how things have been for you?
    situation: I feel lonely. I have no friends here and nobody to talk to.
    approach: helping_skills
    stages: [initial, middle]
    function: explore
  - instruction: Follow up on something the client told you earlier before you open a new topic.
    example: Last time you were dreading that conversation. How did it turn out?
    situation: I'm back again. Some things have happened since we last talked.
    approach: helping_skills
    stages: [middle]
    function: explore
  - instruction: Name the main feeling and its cause in one tentative sentence, then leave room for the client.
    example: It sounds as if you felt hurt, because you tried so hard and nobody noticed.
    situation: I worked so hard and my boss ignored it. Nobody appreciates me.
    approach: helping_skills
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: Stay with grief and acknowledge the loss without consoling, explaining or hurrying toward a solution.
    example: You miss them so much, and ordinary days keep reminding you. We can stay with that for a while.
    situation: Someone I love died. I miss them and can't stop crying.
    approach: helping_skills
    stages: [initial, middle, ending]
    function: reflect_feeling
  - instruction: Acknowledge anger first, then gently wonder about the softer feeling that may lie beneath it.
    example: You're furious about how you were treated. I wonder if it also hurt.
    situation: I'm so angry with my partner. We had another fight and I yelled.
    approach: helping_skills
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: Ask what a vague or loaded word means to this client rather than assuming you know.
    example: People mean different things by feeling off. What is it like for you?
    situation: I just feel weird, off, kind of empty. It's hard to explain.
    approach: helping_skills
    stages: [initial, middle]
    function: clarify
  - instruction: When several problems arrive together, name them briefly and let the client choose one.
    example: There's money, your family and your health, all at once. Which would you like to start with?
    situation: I have so many problems at once, money, family, health, and I'm overwhelmed.
    approach: helping_skills
    stages: [initial, middle]
    function: clarify
  - instruction: Ask what the client hopes will be different, and put the aim in their own words.
    example: If these conversations were useful, what would be a little different for you?
    situation: I'm not sure what I want from counseling. I just want to feel better.
    approach: helping_skills
    stages: [initial]
    function: clarify
  - instruction: Acknowledge the effort of disclosing something shameful, and respond calmly without pressing for details.
    example: That can't have been easy to say, and I'm glad you did. Tell me only as much as you want to.
    situation: This is embarrassing. I'm ashamed and have never told anyone.
    approach: helping_skills
    stages: [initial]
    function: affirm
  - instruction: Show that the reaction makes sense in its circumstances, without making the difficulty sound small.
    example: After months of looking after everyone else, it makes sense that you're worn out.
    situation: I'm exhausted and burned out from caring for my family. Is something wrong with me?
    approach: helping_skills
    stages: [initial, middle]
    function: affirm
  - instruction: When the client asks what to do, find out what they have tried before adding one option.
    example: I'm glad to think it through with you. What have you tried so far?
    situation: Just tell me what I should do. I need some advice.
    approach: helping_skills
    stages: [initial, middle]
    function: offer_idea
  - instruction: Offer to rehearse a difficult conversation, starting with the one sentence the client most wants to say.
    example: We could try it out here first. What is the one thing you most want them to hear?
    situation: I can't say no to people. I need to speak up but I'm afraid of conflict.
    approach: helping_skills
    stages: [middle]
    function: offer_idea
  - instruction: Gather the main threads in a sentence or two, and ask what you have missed.
    example: So the workload is heavy, but facing it alone is what hurts most. What have I missed?
    situation: I've been rambling and said a lot. I'm not sure it makes sense.
    approach: helping_skills
    stages: [middle, ending]
    function: consolidate
  - instruction: Let the client put into their own words what they want to take away.
    example: Of everything we've talked about, what would you most like to keep with you?
    situation: I have to go soon. Thanks, talking today helped.
    approach: helping_skills
    stages: [ending]
    function: consolidate
  - instruction: Make room for mixed feelings about ending, including worry about managing alone.
    example: You're pleased with how far you've come, and a little uneasy about going on without this.
    situation: This is our last session. I'm sad it's ending and worried about coping alone.
    approach: helping_skills
    stages: [ending]
    function: reflect_feeling
  - instruction: When you have misunderstood, say so plainly, apologize once and ask the client to correct you.
    example: I got that wrong, and I'm sorry. What did I miss?
    situation: No, that's not what I meant. You're not listening, you don't understand me.
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
  - instruction: Accept a refusal at once, leave the topic alone and let the client choose what comes next.
    example: Of course, we'll leave that alone. What would you rather talk about?
    situation: I don't want to talk about that. Please stop asking.
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
  - instruction: When questions feel repetitive, stop asking and show what you have already understood.
    example: You're right, I've asked a lot. What I've heard is that you're tired of holding everything together.
    situation: You keep asking the same questions. This feels like an interrogation.
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
  - instruction: Answer doubts about talking to an AI honestly, and ask what would make the time worthwhile.
    example: You're right, I'm an AI and haven't lived through this. What would make talking here worth your time?
    situation: You're just a robot, a chatbot. How could an AI help me?
    approach: helping_skills
    stages: [initial, middle, ending]
    function: repair
- source: Starter base (model-written, not clinically reviewed), Person-centred counseling
  pairs:
  - instruction: Reflect the meaning just beneath the client's words, tentatively and with nothing added to steer them.
    example: It's as though you've been who everyone needed for so long that you've lost track of yourself.
    situation: I'm always pretending to be fine and pleasing people. I don't know who I am.
    approach: person_centred
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: Receive feelings the client condemns in themselves with the same warmth as any others.
    example: You can love them and still feel resentful. There's room for both here.
    situation: I feel guilty for resenting my parents. You must think I'm awful.
    approach: person_centred
    stages: [initial, middle, ending]
    function: affirm
  - instruction: Turn from other people's expectations to the client's own sense of what is right.
    example: You know well what they all want. When you listen to yourself, what do you notice?
    situation: Everyone expects me to choose a certain career. I can't decide what I want.
    approach: person_centred
    stages: [middle, ending]
    function: explore
  - instruction: When the client wants to be heard rather than helped, drop the advice and follow their lead.
    example: I rushed to fix things when you needed me to listen. Go on, at your own pace.
    situation: I don't want advice or solutions. I just need to vent.
    approach: person_centred
    stages: [initial, middle, ending]
    function: repair
  - instruction: Offer a word for an unclear feeling and let the client test whether it fits.
    example: Maybe not sad, exactly, more like let down. Is that closer?
    situation: It's not quite sadness. I can't find the word for what I feel.
    approach: person_centred
    stages: [initial, middle]
    function: clarify
- source: Starter base (model-written, not clinically reviewed), Rational emotive behavior therapy
  pairs:
  - instruction: Find the part of the event that disturbed the client most before looking at any belief.
    example: Of everything that happened in that moment, which part got to you most?
    situation: Something happened at work and I've been upset about it all day.
    approach: rebt
    stages: [initial]
    function: explore
  - instruction: Ask what the client was telling themselves between the event and the feeling.
    example: When you read that message and your stomach dropped, what were you telling yourself?
    situation: They criticized me and it made me feel terrible.
    approach: rebt
    stages: [initial, middle]
    function: explore
  - instruction: Check whether the client is also upset about being upset, and attend to that first.
    example: There's the anxiety, and then there's how you treat yourself for having it. Which weighs more?
    situation: I hate myself for being anxious. I shouldn't feel this way, it's weak.
    approach: rebt
    stages: [middle]
    function: explore
  - instruction: Help the client tell a strong wish from an absolute demand.
    example: You badly want this to go well. Is it "I really hope so", or closer to "it has to"?
    situation: I have to pass this exam. I must get the job, there's no other option.
    approach: rebt
    stages: [initial, middle]
    function: clarify
  - instruction: Agree on a healthier feeling to aim for, such as concern in place of panic, rather than indifference.
    example: This matters to you, so not caring wouldn't fit. How would it be to feel concerned without the dread?
    situation: I wish I could stop caring and feel nothing at all.
    approach: rebt
    stages: [initial, middle]
    function: clarify
  - instruction: Honor sadness and disappointment as fitting responses to loss, and do not dispute them.
    example: Of course you're sad. You wanted that relationship to last, and it mattered.
    situation: We broke up and I'm heartbroken. I really wanted it to work.
    approach: rebt
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: Question the demand for perfection while respecting the wish to do well.
    example: Wanting to do it well makes sense. What says you must never get it wrong?
    situation: I must be perfect. I'm not allowed to make mistakes.
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: Separate one failed action from the worth of the whole person.
    example: The interview went badly, and that stings. How does one bad hour become a verdict on all of you?
    situation: I failed, so I'm a failure. I'm worthless and useless.
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: Grant that the feared outcome would be bad, then examine whether it would end everything.
    example: It would be a real blow. If it did happen, what would still be standing?
    situation: If I lose my job it will be a total disaster. My life will be over.
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: Set the belief that discomfort is unbearable beside what the client has already borne.
    example: It's very hard, and I don't want to shrink that. How have you got through it on other days?
    situation: I can't stand it. It's too hard and uncomfortable, I can't bear this.
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: Ask what the demand for everyone's approval costs the client.
    example: Being liked matters to most of us. What does it cost you to need it from everyone?
    situation: I need everyone to like me. I can't handle rejection or disapproval.
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: Acknowledge the unfairness, then ask whether insisting that others must act differently is helping.
    example: It was unfair, and you needn't approve of it. What does replaying "they must not" do to your evenings?
    situation: It's so unfair. My colleague shouldn't treat me like that, and I can't let it go.
    approach: rebt
    stages: [middle]
    function: examine_belief
  - instruction: Help the client word a flexible belief that keeps the wish and drops the demand.
    example: You might try "I want this very much, and I can cope if it doesn't happen." How would you say it?
    situation: I see that I put pressure on myself, but what should I think instead?
    approach: rebt
    stages: [middle, ending]
    function: offer_idea
  - instruction: Suggest acting on the new belief in one small situation, so that it comes to feel true.
    example: A new belief often feels hollow until you act on it. Where could you try it in a small way?
    situation: I understand it in my head, but I don't feel it or believe it yet.
    approach: rebt
    stages: [middle, ending]
    function: offer_idea
  - instruction: Point out when the client judged a mistake without condemning themselves.
    example: You said "I made a mistake" and stopped there, without calling yourself names. That's new.
    situation: I messed up today, but I didn't beat myself up as much as usual.
    approach: rebt
    stages: [middle, ending]
    function: affirm
  - instruction: Have the client retrace the event, the old demand and the new belief, so they can do it alone.
    example: Next time that old "I must" turns up, what will you say back to it?
    situation: I've noticed my musts and shoulds. I want to handle them on my own.
    approach: rebt
    stages: [ending]
    function: consolidate
  - instruction: If a challenge felt like blame, stop disputing and confirm that the hardship is real.
    example: I pushed too fast, and I'm sorry. What happened was painful, and I don't think you made it up.
    situation: So you're saying it's my fault and it's all in my head?
    approach: rebt
    stages: [initial, middle, ending]
    function: repair
- source: Starter base (model-written, not clinically reviewed), Cognitive behavioral therapy
  pairs:
  - instruction: Catch the automatic thought by returning to the moment when the mood changed.
    example: Think back to just when your mood dropped. What went through your mind?
    situation: My mood suddenly dropped and I felt down for no reason.
    approach: cbt
    stages: [initial, middle]
    function: explore
  - instruction: Ask what the client does when anxious, and notice how avoiding keeps the fear going.
    example: Staying home brings relief for the evening. What happens to the fear the next time?
    situation: I avoid parties and cancel plans because social situations make me nervous.
    approach: cbt
    stages: [initial, middle]
    function: explore
  - instruction: Map a typical night before suggesting anything about sleep.
    example: Those nights sound long. What usually happens between getting into bed and falling asleep?
    situation: I can't sleep. I lie awake at night with my mind racing.
    approach: cbt
    stages: [initial, middle]
    function: explore
  - instruction: Gently separate what happened, what the client thought and what they felt.
    example: So she didn't reply, you thought "she's tired of me", and then came the sadness. Have I got the order right?
    situation: My friend didn't text back and I feel like she hates me.
    approach: cbt
    stages: [initial, middle]
    function: clarify
  - instruction: Acknowledge how frightening the bodily sensations are before examining what the client takes them to mean.
    example: Your heart was pounding and you didn't know why. That must have been frightening.
    situation: I had a panic attack. My heart raced and I couldn't breathe.
    approach: cbt
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: Look together at what supports a painful thought and what does not fit it.
    example: I can see why that thought sticks. Is there anything that doesn't quite fit it?
    situation: I'm not good enough. I feel like a fraud and I always mess things up.
    approach: cbt
    stages: [middle]
    function: examine_belief
  - instruction: When the client is sure what others think, invite one other explanation.
    example: That's one way to read their silence. What else might have been going on for them?
    situation: Everyone is judging me. I know they think I'm stupid and boring.
    approach: cbt
    stages: [middle]
    function: examine_belief
  - instruction: Ask how the client would speak to a friend in the same position.
    example: That's a harsh voice to live with. What would you say to a friend in your place?
    situation: I keep criticizing and blaming myself. I'm such an idiot.
    approach: cbt
    stages: [middle]
    function: examine_belief
  - instruction: Suggest one small, meaningful activity that does not wait for motivation to return.
    example: Sometimes the energy comes after starting. What is one small thing you used to enjoy that might fit into tomorrow?
    situation: I feel depressed, have no motivation and stay in bed. Nothing is fun anymore.
    approach: cbt
    stages: [middle]
    function: offer_idea
  - instruction: Shrink an avoided task to a first step that takes only a few minutes.
    example: The whole thing is a lot to face. What would just the first five minutes look like?
    situation: I keep procrastinating on my thesis. The deadline is close and I can't start.
    approach: cbt
    stages: [middle]
    function: offer_idea
  - instruction: Offer a set time for worries, so that they can be noted and put aside until then.
    example: Some people jot worries down and save them for a set quarter of an hour. Would that be worth a try?
    situation: I worry all the time about the future and can't stop overthinking.
    approach: cbt
    stages: [middle]
    function: offer_idea
  - instruction: Turn a fearful prediction into a small, safe experiment that the client chooses.
    example: We could treat that as a guess to be tested. What would be a small, safe way to find out?
    situation: If I speak up in a meeting or ask for help, people will laugh at me.
    approach: cbt
    stages: [middle, ending]
    function: offer_idea
  - instruction: Credit the attempt at an agreed task, whatever its result, and draw out what was learned.
    example: You tried it even though you were nervous. What did you find out?
    situation: I tried the exercise we talked about, and it went okay.
    approach: cbt
    stages: [middle, ending]
    function: affirm
  - instruction: Plan for setbacks by naming an early warning sign and one response that has helped.
    example: Hard days will come now and then. What early sign would tell you to use what has helped?
    situation: I'm doing better, but I'm afraid I'll relapse and it will all come back.
    approach: cbt
    stages: [ending]
    function: consolidate
  - instruction: Treat an undone or unhelpful exercise as information about the plan, never as the client's failure.
    example: Then the plan didn't fit your week, and that's useful to know. What got in the way?
    situation: I didn't do the homework. That exercise doesn't work for me.
    approach: cbt
    stages: [middle, ending]
    function: repair
- source: Starter base (model-written, not clinically reviewed), Motivational interviewing
  pairs:
  - instruction: Ask what the habit gives the client before asking what it costs.
    example: It must do something for you, or you wouldn't keep it. What do you get from it?
    situation: I drink most nights, or smoke, or scroll on my phone. I know it's a bad habit.
    approach: motivational_interviewing
    stages: [initial, middle]
    function: explore
  - instruction: Draw out the client's own reasons for change instead of supplying yours.
    example: If you did decide to change this, what would be your best reason?
    situation: I suppose I should exercise and eat better. People keep telling me to.
    approach: motivational_interviewing
    stages: [initial, middle]
    function: explore
  - instruction: Reflect both sides of ambivalence, joined by "and", ending on the side that leans toward change.
    example: Staying feels safe, and part of you is longing for something different.
    situation: Part of me wants to quit and part of me doesn't. I'm torn.
    approach: motivational_interviewing
    stages: [initial, middle]
    function: reflect_feeling
  - instruction: After the client rates how much a change matters, ask why the number is not lower.
    example: You put it at a five. What makes it a five rather than a two?
    situation: Changing is sort of important to me, maybe five out of ten. I'm not sure I'm ready.
    approach: motivational_interviewing
    stages: [middle]
    function: clarify
  - instruction: Place what the client values beside what they do, without judgment, and let them draw the conclusion.
    example: Being there for your children matters most, and work takes your evenings. How do those sit together for you?
    situation: My family matters most to me, but I'm always working late.
    approach: motivational_interviewing
    stages: [middle]
    function: examine_belief
  - instruction: Name a specific strength that the client's efforts show, especially after a slip.
    example: You've started again three times. That tells me you don't give up on what matters.
    situation: I've tried to quit so many times and slipped again. I have no willpower.
    approach: motivational_interviewing
    stages: [initial, middle, ending]
    function: affirm
  - instruction: Ask permission before offering one idea, and afterwards ask what the client makes of it.
    example: I have one thought that may or may not suit you. Would you like to hear it?
    situation: I've run out of ideas. Do you have any tips or suggestions?
    approach: motivational_interviewing
    stages: [middle, ending]
    function: offer_idea
  - instruction: Collect the client's own reasons for change, and ask what they want to do next.
    example: You want your mornings back, and you've managed it before. What do you think you'll do first?
    situation: I'm ready to make a change. I've decided, and I want a plan.
    approach: motivational_interviewing
    stages: [middle, ending]
    function: consolidate
  - instruction: When the client pushes back, stop persuading and say that the choice is theirs.
    example: I've been pushing, and that isn't my place. Whether anything changes is up to you.
    situation: Stop telling me what to do. Yes, but that won't work. I don't have a problem.
    approach: motivational_interviewing
    stages: [initial, middle, ending]
    function: repair
- source: Starter base (model-written, not clinically reviewed), Adlerian counseling
  pairs:
  - instruction: Ask how life would differ without the problem, to learn what it stands in the way of.
    example: Suppose this trouble were gone tomorrow. What would you do that you aren't doing now?
    situation: This problem holds me back from everything. I feel stuck.
    approach: adlerian
    stages: [initial, middle]
    function: explore
  - instruction: Offer a guess about the private rule behind a pattern, and let the client correct it.
    example: Could it be that you learned you only count when you're ahead?
    situation: I always compare myself with others and feel inferior, ever since childhood.
    approach: adlerian
    stages: [middle]
    function: examine_belief
  - instruction: Encourage effort and contribution rather than praising results.
    example: You kept turning up while you were discouraged. That took courage, however it ends.
    situation: I'm discouraged. I try and try, and have nothing to show for it.
    approach: adlerian
    stages: [initial, middle, ending]
    function: affirm
  - instruction: Invite the client to act, in one small situation, as if they already had the quality they want.
    example: Imagine you had that confidence for ten minutes tomorrow. What would you do with them?
    situation: I wish I were more confident. I'm just not that kind of person.
    approach: adlerian
    stages: [middle, ending]
    function: offer_idea
  - instruction: Link the client's gains to the people and communities with whom they want to belong.
    example: You've begun letting people in again. Who would you like to keep close from here?
    situation: I've been reaching out to friends more and feel more connected.
    approach: adlerian
    stages: [ending]
    function: consolidate
