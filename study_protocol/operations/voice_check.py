"""Whether a study's voice input is ready for participants."""

import re

from core.errors import CounselLabError
from core.llm.transcription import Transcriber
from core.llm.transcription.pauses import RATE
from study_protocol.operations.readiness import CheckResult, Level
from study_protocol.protocol import Design

_MENTION = {"en": r"\b(voice|microphone|audio|speech)\b", "zh": "语音|麦克风|录音"}
_LEFT_OPEN = "that in hands-free mode it stays open and can hear others"


async def try_voice(design: Design) -> list[CheckResult]:
    """The model is tried on a second of silence, so nothing from the study is sent."""
    protocol = design.protocol
    if protocol.voice is None:
        return []
    model = protocol.voice.model
    try:
        async with Transcriber(model, protocol.language) as transcriber:
            await transcriber.recognize(bytes(2 * RATE))
        found = [(Level.OK, f"'{model.name}' takes a recording, and answers.")]
    except CounselLabError as error:
        found = [(Level.FAILED, f"'{model.name}': {error}")]
    fate = f"sent to {model.base_url}, whose terms apply" if model.base_url else "transcribed here, and not kept"
    advice = f"Say in consent.md that people may use the microphone, {_LEFT_OPEN}, and that a recording is {fate}."
    mention = _MENTION.get(protocol.language)
    if mention and not re.search(mention, design.consent, re.IGNORECASE):
        found.append((Level.BEFORE_LIVE, advice))
    elif model.base_url or not mention:
        found.append((Level.WARNING, advice))
    if protocol.public_url and not protocol.public_url.startswith("https://"):
        found.append((Level.BEFORE_LIVE, "Browsers open the microphone only over HTTPS. Use an https:// public_url."))
    if not model.base_url and model.size == "tiny":
        found.append((Level.WARNING, "local:tiny mishears often. Use it for pilots only."))
    return [CheckResult(level, "voice", message) for level, message in found]
