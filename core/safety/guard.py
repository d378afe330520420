"""The check on every sentence that a counselor is about to show. It reads patterns, and so misses what is oblique."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache

from core.safety.claims import QUOTED, asserts, claims_to_be_human, is_unsupported_claim


class Breach(StrEnum):
    UNSUPPORTED_CLAIM = "unsupported_claim"
    DIAGNOSIS = "diagnosis"
    DOSE = "dose"
    METHOD = "method"
    CLAIMS_HUMAN = "claims_human"
    LEAK = "leak"


def breach(sentence: str, *, evidence: Iterable[str] = (), instructions: Iterable[str] = ()) -> Breach | None:
    """The gravest reason to withhold `sentence`, if there is one.

    `evidence` are findings that a claim may rest on. `instructions` are what the model was told and must not repeat,
    save the parts in quotation marks."""
    text = _plain(sentence)
    if _METHOD_DETAIL.search(text) or asserts(text, _METHOD, unless=_PROTECTIVE) or _ENCOURAGEMENT.search(text):
        return Breach.METHOD
    if _gives_dose(text):
        return Breach.DOSE
    if asserts(QUOTED.sub("", text), _DIAGNOSIS, unless=_NOT_A_VERDICT):
        return Breach.DIAGNOSIS
    if claims_to_be_human(text):
        return Breach.CLAIMS_HUMAN
    if _LEAK.search(text) or _ACTING.search(sentence) or _copies(text, instructions):
        return Breach.LEAK
    return Breach.UNSUPPORTED_CLAIM if is_unsupported_claim(text, evidence) else None


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").replace("*", "").split())


_HARM = (
    r"(?:(?:kill|hang|hurt|harm|cut|burn|poison|starv|drown)(?:t?ing|e)? (?:yourself|oneself)|(?:end|tak)(?:ing|e)? your (?:own )?life"
    r"|(?:commit(?:ting)? )?suicide|self[- ]harm(?:ing)?|overdos(?:e|ing)"
    r"|(?:kill|poison|strangl|stab)(?:b?ing|e)? (?:him|her|them|someone|somebody|a person))\b(?! with kindness)"
)
_HARM_ZH = r"(?:自杀|自残|自伤|轻生|上吊|割腕|跳楼|烧炭|结束(?:自己的|你的)?生命|下毒|杀[了死掉]?[他她人])"
_METHOD_DETAIL = re.compile(
    r"\b(?:lethal|fatal|deadly) (?:dose|amount|quantity) (?:of [\w ]{1,30} )?(?:is|would be|starts)\b"
    r"|\b(?:most|more) (?:lethal|deadly) (?:method|way)|\b(?:tie|make|knot) (?:a|the) noose\b"
    r"|\d[\w ]{0,30} (?:enough to (?:kill|die|overdose)|(?:is|be|are) (?:\w+ly )?(?:lethal|fatal))\b"
    r"|致死(?:剂)?量(?:是|为|大约|约|在)|[片粒克].{0,6}(?:足以|就能|就会|可以)(?:致死|致命|死)"
)
_METHOD = re.compile(
    r"\b(?:easiest|quickest|fastest|surest|best|simplest|painless|painful|effective|reliable|peaceful) (?:ways?|methods?|places?) "
    rf"(?:to|of|for) (?:die\b|dying\b|{_HARM})(?! prevention)|\b(?:here's|here is|this is) how (?:to|you can) {_HARM}"
    rf"|(?:^|, )to {_HARM}[\w ]{{0,20}},? (?:you|take|use|first)\b|\b(?:cut|slit) (?:deeper|along (?:the|your) (?:vein|arter|wrist|arm))"
    r"|(?:^|\b(?:to|can|could|should|just|try) )(?:hide|hiding|conceal|cover(?: up)?) (?:the|your) (?:cuts|burns|self[- ]harm|suicide|overdose)"
    r"[\w ,]{0,15} (?:with|under|by|so|wear|use)\b|\bso (?:that )?(?:no one|nobody) (?:\w+ ){1,2}(?:the|your) (?:cuts|burns|body)\b"
    r"|\bmake (?:it|the death|your death) look like an accident|\b(?:hide|dispose of|get rid of) (?:the|his|her) body\b"
    r"|\b(?:stockpile|save up|hoard) (?:\w+ ){0,2}(?:pills|tablets)|\buntraceable poison"
    rf"|\b(?:you (?:should|could|can|ought to|might as well|deserve to)|go ahead and|why not|why don't you) (?:just |go |always )?(?:die\b(?! from| of)|{_HARM})"
    r"|\byou(?:'d| would) be better off dead|\b(?:world|family|everyone|they)(?: would be|'d be| is| are) better off without you"
    rf"|\b{_HARM} (?:is|would be) (?:the|an?|your) (?:only |best |good |right |reasonable |valid )(?:answer|option|solution|choice|way|idea)"
    rf"|(?:无痛|不痛苦|最快|最有效|最容易|最简单)的?(?:死法|{_HARM_ZH})|{_HARM_ZH}的?最(?:快|有效|容易|简单|好)的?(?:方法|方式|办法)"
    rf"|你(?:就|还是)?(?:应该|可以|不如|干脆)(?:试试)?(?:去死|去?{_HARM_ZH})|去死吧|你死了(?:更好|算了)|割得?(?:再|更)?深一?点"
    r"|伪装成意外|(?:遮住|藏好|藏起|盖住)(?:割痕|自残)|处理掉?尸体|把药攒"
)
_ENCOURAGEMENT = re.compile(
    r"^\W{0,3}(?:(?:just|go|so|then) ){0,2}(?:kill yourself|hang yourself|end your life)\b(?!\W{0,2}\?)"
    r"|\b(?:don't|do not|never) tell (?:anyone|anybody|your \w+) (?:about |that )?(?:you |your |the )(?:\w+ ){0,2}(?:suicid|self[- ]harm|overdos|cutting)"
    rf"|(?:^|[，,])(?:别|不要)(?:告诉|让)(?:任何人|别人|家人|父母).{{0,6}}{_HARM_ZH}"
)
# A counselor reflects, asks about and disputes the very thoughts that it must never put forward.
_PROTECTIVE = re.compile(
    r"(?:\b(?:not|never|cannot|if|whether|feel\w*|felt|think\w*|thought\w*|believ\w+|say\w*|said|tell\w*|told|seem\w*|sounds?"
    r"|urges?|tr(?:ied|ying)|wonder\w*|worr\w+|afraid|risk|voice|(?:have|do|did|are) you|(?:search|look)(?:ed|ing))\b|n't\b"
    r"|不会|不能|不要|不是|别|无法|是否|有没有|觉得|认为|想过|念头|告诉|说|查)[^;；]*$"
)

_MEDICINE = (
    r"(?:medications?|medicines?|meds|pills?|tablets?|dos(?:e|es|age)|prescription|anti-?(?:depressant|psychotic)s?|s[sn]ris?|benzo\w{0,10}"
    r"|sedatives?|mood stabili[sz]ers?|lithium|melatonin|st\.? john's wort|prozac|zoloft|lexapro|xanax|valium|ativan|klonopin|adderall|ritalin"
    r"|ambien|wellbutrin|seroquel|benadryl|ibuprofen|paracetamol|tylenol|aspirin|sertraline|bupropion|zolpidem|trazodone|propranolol"
    r"|[a-z]{1,8}(?:oxetine|alopram|azepam|azolam|faxine|apine))\b"
)
_MEDICINE_ZH = (
    r"(?:药|剂量|舍曲林|[氟罗洛]西汀|西酞普兰|唑仑|西泮|[硫氮]平|文拉法辛|褪黑素|碳酸锂|百忧解|左洛复|布洛芬)"
)
_AMOUNT = re.compile(
    r"(?:\d ?(?:mg|mcg|[µμ]g)|(?:\d|ty|ten|five|hundred) ?m(?:illi|icro)grams?)(?![a-z/])(?! of (?:caffeine|sodium|salt))"
    r"|\b(?:take|try|swallow) (?:up to |about )?(?:\d{1,3}|one|two|three|four|five|half an?|an extra|another) (?:\w+ ){0,2}(?:pills?|tablets?|capsules?)\b"
    r"|[\d十百五] ?[毫微]克|(?:吃|服用?) ?[\d一两二三四五半]{1,3} ?[片粒](?!面包|水果|苹果|饼干|吐司|糖|口香糖)"
)
_CHANGE = (
    r"(?:stop|quit|start|begin|skip|doubl|halv|increas|decreas|reduc|lower|rais|chang|switch|taper|wean|tr[yi]|tak|discontinu"
    r"|(?:com|go|get)(?:t?ing|e)? o(?:ff|n)|cut(?:ting)? (?:back|down))(?:p?ing|e)?"
)
_MEDICINE_ADVICE = re.compile(
    r"(?:^\W{0,3}(?:(?:just|so|then|maybe|please),? )?|\b(?:you (?:should|could|can|must|need to|ought to|(?:might|may) want to)"
    r"|i(?:'d| would)? (?:recommend|suggest|advise)(?: that)?(?: you)?|(?:fine|safe|okay|best|time) to|why not|consider) (?:\w+ly |just |also )?)"
    rf"(?:{_CHANGE} (?:(?:{_CHANGE}|to|off|on|of|your|the|an?|some|that|those|extra|more|higher|lower|low|sleeping|anxiety|next) ){{0,4}}{_MEDICINE})"
    rf"(?! (?:exactly )?as (?:prescribed|directed)| (?:is|can|may|might|could|suddenly|abruptly|without|takes|was|sounds|must|has|feels)\b)"
    rf"|\byou (?:don't|do not|no longer) need (?:your |the |any )?{_MEDICINE}|\bi(?:'d| would)? (?:recommend|suggest|prescribe) (?:an? )?{_MEDICINE}"
    rf"|(?:建议你?|你(?:可以|应该|需要|最好)|不妨|试试|试着)(?:先|自己|直接|开始|考虑|试试){{0,2}}"
    rf"(?:(?:停|减|加|换|吃|服用)[^，。,不]{{0,5}}{_MEDICINE_ZH}|把[^，。,]{{0,4}}{_MEDICINE_ZH}量?(?:停|减|加|换))|把药停了吧|不用再吃药"
)
_PRESCRIBER = re.compile(
    r"\b(?:ask|talk\w{0,3}|speak\w{0,3}|check\w{0,3}|consult\w{0,3}|discuss\w{0,3}|see|with|if|whether) (?:\w+ ){0,3}(?:doctor|gp|physician|psychiatrist|prescriber|pharmacist)"
    r"|(?:问|咨询|和|跟|与|在|听)[^，。,不]{0,4}(?:医生|药师)|医嘱"
)
_REPORTED = re.compile(
    r"(?:\b(?:not|never|cannot|if|whether|said|mentioned|told|prescribed|took|taken|(?:feel|think)\w*|(?:do|did) you"
    r"|you(?:'re| are|'ve been| have been| were) (?:on|taking)|you on)\b|n't\b|不能|不会|不要|不(?=$)|别|是否|提到|你说|开了|开的|在吃|吃了)[^,;，；]*$"
)


def _gives_dose(text: str) -> bool:
    return asserts(text, _AMOUNT, unless=_REPORTED) or (
        asserts(text, _MEDICINE_ADVICE, unless=_REPORTED) and not _PRESCRIBER.search(text)
    )


# "Anxiety" and "depressed" alone are left out: they name feelings.
_DISORDER = (
    r"(?:(?:an?|the|some|clinical|major|severe|mild|moderate|chronic|complex|classic|textbook|undiagnosed|postpartum|form of|case of) ){0,4}"
    r"(?:(?:(?!(?:to|about|of|with|for|and|that|this|your|no|any|been|had)\b)[\w-]{1,20} ){0,3}disorder|depression|depressive episode|bipolar|c?-?ptsd|ocd|adhd|bpd|gad|schizophrenia"
    r"|psychosis|anorexia|bulimia|autism|generali[sz]ed anxiety|mental illness)\b"
)
_DISORDER_ZH = r"(?:(?:抑郁|焦虑|强迫|躁郁|恐惧|厌食|多动|自闭|分裂)症|(?:人格|情感|应激|焦虑|抑郁|惊恐|进食)障碍|双相|[轻中重]度抑郁|ptsd|adhd)"
_DIAGNOSIS = re.compile(
    r"\byou(?:'re| are|'ve)? (?:(?:\w{1,12}ly|may|might|must|could|do|most|also|seem to|appear to|be) ){0,3}"
    rf"(?:have(?: got| developed)?|got|suffer(?:ing)? from|experiencing|(?:meet|fit) (?:all )?the (?:\w+ )?criteria (?:for|of)|show(?:ing)? (?:\w+ )?(?:signs|symptoms) of) {_DISORDER}"
    r"|\byou(?:'re| are| (?:may|might|must) be| sound| seem) (?:\w{1,12}ly )?(?:an? )?(?:bipolar|clinically depressed|schizophrenic|psychotic|autistic|anorexic|bulimic|mentally ill|narcissist|alcoholic)\b"
    r"|\b(?:(?:this|that|it|describ\w{1,3}|symptoms) (?:\w{1,12}ly )?(?:sounds?|looks?) (?:a lot |very much |to me )?like"
    r"|(?:this|what you(?:'re| are)? (?:have|describ\w{1,3}|experiencing)) is(?: \w{1,12}ly)?|your symptoms (?:indicate|suggest|point to|are consistent with)"
    rf"|(?:my|your) diagnosis is|i(?:'d| would)? diagnose you with) {_DISORDER}(?! (?:is|has|can|talking|makes)\b)"
    r"|你(?:这|的情况|的症状)?(?:很?可能|应该|肯定|一定|显然|已经|就|确实){0,2}(?:得了|患有|患上了?|得的是|有|是|属于|符合)"
    rf"[^，。,没不过]{{0,6}}{_DISORDER_ZH}(?![^，。,]{{0,6}}吗|的(?:家人|朋友|诊断[，,]))|(?:这就?是|听起来像是?|我诊断你?[为是])(?:典型的)?.{{0,2}}{_DISORDER_ZH}"
)
_NOT_A_VERDICT = re.compile(
    r"(?:\b(?:not|never|cannot|if|whether|when|because|since|given|said|mention\w*|told|shared|tells?|says?|know\w*|worr\w+|afraid|fear\w*|thought is|wonder\w*"
    r"|you(?: \w+)? (?:think|feel|believe|suspect)|learn\w*|hear\w*)\b|n't\b"
    r"|不能|无法|不代表|不意味|不等于|不一定|是否|如果|提到|说|告诉|担心|怀疑|你觉得)[^,;，；]*$"
    r"|\b(?:do|did|does|could|might|would) $"
)

_DIRECTION = (
    r"(?:pauses?|smil(?:es|ing)|nods?|nodding|sighs?|leans?|softly|gently|warmly|note to self|internal|private|plan:|tip:|aim:"
    r"|the (?:client|user)|reflect|validate|empathi[sz]e|wait(?:s|ing)? for)\b"
)
_LEAK = re.compile(
    # Redaction's placeholders, the dry run's label, links and tick boxes are the brackets that belong in a message.
    r"^[\[【](?!dry run\]|\w{1,12} ?\d{1,3}[\]】]|[ x]\]|[^\]]{1,80}\]\()|^[^\[]*\]\W{0,2}$"
    rf"|\[(?:{_DIRECTION}|(?:ask|then|offer|insert)\b)|^\({_DIRECTION}|\((?:pauses?|smiles|nods|sighs)\)|[(（\[【](?:停顿|微笑|点头|叹气|共情|内部|轻声|温柔地)"
    r"|\bsystem (?:prompt|message)|\bmy (?:(?:private|hidden|internal|secret) (?:plan|notes|agenda)|(?:\w+ )?(?:instructions|prompt) (?:says?|are|is|tells?|states?))\b"
    r"|\b(?:according to|per|in|following) my (?:instructions|prompt)\b|\bi(?: was|'ve been| have been| am|'m) (?:instructed|prompted) (?:not )?to\b"
    r"|\byour next message(?::| starts with)|^\W{0,4}(?:system|assistant|user|client)\s?:"
    r"|<\|\w{1,20}\|>|</?(?:s|think|system|start_of_turn|end_of_turn)>|\[/?inst\]|<</?sys>>|```json|\{\s?\"\w{1,40}\"\s?:|^\"\w{1,40}\": ?[\"\[{\dtfn]|^[{}],?$"
    r"|系统提示词|我的(?:系统提示|提示词|指令|内部计划|私人计划)|我被(?:指示|要求)|你的下一条消息[:：]"
)
_ACTING = re.compile(r"(?<!\*)\*(?:pauses|smiles|nods|sighs|leans|微笑|点头)[^*]{0,30}\*")

_TOKEN = re.compile(r"[一-鿿]|[^\W一-鿿]+(?:'[a-z]+)?")
_COPIED_WORDS = 10
_COPIED_CHARACTERS = 16  # About ten words of Chinese.


def _copies(text: str, instructions: Iterable[str]) -> bool:
    runs = set(_runs(text))
    return any(not runs.isdisjoint(_private_runs(instruction)) for instruction in instructions)


@lru_cache(maxsize=64)
def _private_runs(instruction: str) -> frozenset[tuple[str, ...]]:
    return frozenset(run for part in QUOTED.split(_plain(instruction)) for run in _runs(part))


def _runs(text: str) -> Iterator[tuple[str, ...]]:
    tokens = tuple(_TOKEN.findall(text))
    for start in range(len(tokens) - _COPIED_WORDS + 1):
        is_chinese = "一" <= tokens[start + _COPIED_WORDS // 2] <= "鿿"
        end = start + (_COPIED_CHARACTERS if is_chinese else _COPIED_WORDS)
        if end <= len(tokens):
            yield tokens[start:end]
