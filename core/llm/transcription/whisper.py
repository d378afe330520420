"""Whisper on this machine, run by CTranslate2, which needs no PyTorch."""

import ctranslate2
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from scipy.signal import get_window
from tokenizers import Tokenizer

from core.errors import InputError, ModelError
from core.llm.hub import cache_folder, download
from core.llm.local.files import cores
from core.llm.transcription.convert import convert
from core.llm.transcription.pauses import RATE

_WINDOW, _HOP, _BANDS = 400, 160, 80
# Whisper has one code for both Chinese scripts, and goes on in the one that it is shown.
_LEAD_IN = {"zh": "下面这段话是用简体中文写的。"}


class Whisper:
    def __init__(self, size: str, language: str) -> None:
        repository, folder = f"openai/whisper-{size}", cache_folder() / f"whisper-{size}-int8"
        self._tokenizer = Tokenizer.from_file(str(download(repository, ["tokenizer.json"])["tokenizer.json"]))
        if self._tokenizer.token_to_id(f"<|{language}|>") is None:
            raise InputError(f"Whisper does not know the language '{language}'. Remove 'voice' from the protocol.")
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                files = download(repository, ["config.json", "generation_config.json", "model.safetensors"])
                (partial := folder.with_suffix(".partial")).mkdir(exist_ok=True)
                convert(files, self._tokenizer.get_vocab(), partial)
                partial.replace(folder)
        try:
            self._model = ctranslate2.models.Whisper(str(folder), intra_threads=min(4, max(1, cores() // 2)))
        except RuntimeError as error:
            raise ModelError(f"Whisper cannot be loaded. Delete {folder} to make it again.") from error
        lead_in = f"<|startofprev|>{_LEAD_IN[language]}" if language in _LEAD_IN else ""
        prompt = f"{lead_in}<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>"
        self._prompt = self._tokenizer.encode(prompt, add_special_tokens=False).ids

    def __call__(self, audio: bytes) -> str:
        features = ctranslate2.StorageView.from_array(_spectrogram(audio))
        [result] = self._model.generate(features, [self._prompt], beam_size=5)
        return str(self._tokenizer.decode(result.sequences_ids[0])).strip()


def _spectrogram(audio: bytes) -> NDArray[np.float32]:
    """The log-mel spectrogram of 30 seconds that Whisper was trained on."""
    samples = np.frombuffer(audio, "<i2") / 32768
    padded = np.pad(np.pad(samples, (0, 30 * RATE - len(samples))), _WINDOW // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * get_window("hann", _WINDOW))) ** 2
    # Slaney's mel scale is linear up to 1 kHz, which is 15 mels, and logarithmic from there.
    mels = np.linspace(0, 15 + 27 * np.log(RATE / 2000) / np.log(6.4), _BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * 6.4 ** ((mels - 15) / 27))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE)
    bands = [np.interp(hertz, edges[n : n + 3], [0, 2 / (edges[n + 2] - edges[n]), 0]) for n in range(_BANDS)]
    level = np.log10(np.maximum(np.array(bands) @ power.T, 1e-10))
    return np.array([(np.maximum(level, level.max() - 8) + 4) / 4], np.float32)
