# It finds a distortion in anything, and its verdicts and plans are near chance. Told to hand off, it gives the advice.
not_asked: [navigate, detect, efficacy, rescore, profile, plan, handoff]
grounded: [insight, smart, completion, summary]
