# It finds a distortion in anything, and its verdicts and plans are near chance.
not_asked: [navigate, detect, efficacy, rescore, profile, plan]
grounded: [insight, smart, completion, summary]
