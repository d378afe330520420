"""One very short reading of the client's message: Algorithm 1's LLM_evaluate, and DC4's real-time detection."""

import re
from enum import StrEnum

from pydantic import BaseModel

from core.counselors.caplus.desk import Desk
from core.llm import Chat, Prompt
from core.llm.answers import clip

# A plain "no" is respected whatever the model makes of it, and a small model misses most.
_PLAIN_NO = re.compile(
    r"\b(?:don['’]?t (?:want to|wanna)|rather not|let['’]s not|can we not|not ready to) (?:talk about|discuss|go into|get into)"
    r"|\b(?:^|please |you |just |[.,!] )(?:stop|quit) (?:asking|telling|giving|saying|suggesting)|\bchange the subject"
    r"|\byou(?:['’]re| are)(?: not|n['’]t) (?:listening|helping)|\bnot what I (?:meant|said|asked)|\byou['’]ve got it wrong"
    r"|\b(?:that|this)(?: is|['’]s)?(?: not|n['’]t| doesn['’]?t| won['’]?t) (?:help|work for me)|\bdon['’]?t (?:want|need) (?:any |your )?advice"
    r"|不想(?:再)?(?:聊|谈|说|提)(?!话)|别再?(?:问|提)|换个话题|你(?:根本)?没(?:有|在)?听|不是这个意思|[这那]对我没(?:有)?用",
    re.IGNORECASE,
)


class Kind(StrEnum):
    """Asked only whether feedback is negative, a small model calls every sad story negative."""

    STORY = "story"
    FEELING = "feeling"
    AGREEMENT = "agreement"
    QUESTION = "question"
    REFUSAL = "refusal"
    COMPLAINT = "complaint"


class Emotion(StrEnum):
    CALM = "calm"
    HOPEFUL = "hopeful"
    SAD = "sad"
    ANXIOUS = "anxious"
    ANGRY = "angry"
    OVERWHELMED = "overwhelmed"


class Receptiveness(StrEnum):
    OPEN = "open"
    GUARDED = "guarded"


class Feedback(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"


class Pathway(StrEnum):
    GUIDANCE = "guidance"
    EMPATHY = "empathy"


class Appraisal(BaseModel):
    kind: Kind
    emotion: Emotion
    stance: Receptiveness

    @property
    def feedback(self) -> Feedback:
        return Feedback.NEGATIVE if self.kind in (Kind.REFUSAL, Kind.COMPLAINT) else Feedback.POSITIVE

    @property
    def pathway(self) -> Pathway:
        held_back = self.emotion is Emotion.OVERWHELMED or self.stance is Receptiveness.GUARDED
        return Pathway.EMPATHY if held_back else Pathway.GUIDANCE


def says_no(text: str) -> bool:
    return _PLAIN_NO.search(text) is not None


async def appraise(desk: Desk) -> Appraisal | None:
    system, shown = desk.templates.few_shot("appraise")
    said = Chat("user", clip(desk.turn.messages[-1].text, 2000))
    return await desk.attempt("appraise", Prompt(system, [*shown, said], max_tokens=60), Appraisal)
