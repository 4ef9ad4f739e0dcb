"""Synthetic voices that say one word each time, at 16 kHz. Recordings are kept for the next run.

They need Debian's flite, espeak-ng, festival and festvox-kdlpc16k, and PyPI's piper-tts, whose
voices come from Hugging Face. A voice's program is needed only when that voice speaks.
"""

import shutil
import subprocess
import sys
import tempfile
import wave
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

CACHE = Path(__file__).parent / "data" / "speech"
RATE = 16_000
PAUSE = 3000  # samples of silence, for the programs that leave none around a word

Recordings = dict[str, Path]  # per word: the WAV file to write


def flite(voice: str, files: Recordings) -> None:
    for word, path in files.items():
        _run("flite", "-voice", voice, "-t", word, "-o", str(path))


def espeak(voice: str, files: Recordings) -> None:
    for word, path in files.items():
        _run("espeak-ng", "-v", voice, "-s", "150", "-w", str(path), word)


def festival(voice: str, files: Recordings) -> None:
    save = '(utt.save.wave (utt.synth (Utterance Text "{}")) "{}" \'riff)'
    saves = (save.format(word, path) for word, path in files.items())
    _run("festival", "--pipe", script="\n".join([f"(voice_{voice})", *saves]))


def piper(voice: str, files: Recordings) -> None:
    """Without its random variation, so that every run is the same."""
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    stem = f"en/{voice.replace('-', '/')}/{voice}.onnx"
    paths = (hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json"))
    speaker, steady = PiperVoice.load(*paths), SynthesisConfig(noise_scale=0, noise_w_scale=0)
    for word, path in files.items():
        with wave.open(str(path), "wb") as file:
            speaker.synthesize_wav(f"{word}.", file, steady)


VOICES: dict[str, tuple[Callable[[str, Recordings], None], str]] = {
    **{name: (flite, name) for name in ("awb", "kal16", "rms", "slt")},
    "f3": (espeak, "en-us+f3"),
    "ked": (festival, "ked_diphone"),
    "cori": (piper, "en_GB-cori-high"),
    "john": (piper, "en_US-john-medium"),
    "ljspeech": (piper, "en_US-ljspeech-medium"),
}


def spoken(words: Sequence[str], voice: str) -> list[np.ndarray]:
    """Each word's samples. "rms*1.2" is the voice rms, played 1.2 times as fast and as high."""
    voice, _, speed = voice.partition("*")
    program, own_name = VOICES[voice]
    files = {word: CACHE / voice / f"{word}.wav" for word in words}
    if missing := [word for word, path in files.items() if not path.exists()]:
        (CACHE / voice).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            program(own_name, drafts := {word: Path(folder, f"{word}.wav") for word in missing})
            for word, draft in drafts.items():
                draft.replace(files[word])
    pause = PAUSE if program in (espeak, piper) else 0
    return [np.pad(_played(files[word], float(speed or 1)), pause) for word in words]


def _played(path: Path, speed: float) -> np.ndarray:
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(float)
        count = round(len(samples) * RATE / file.getframerate() / speed)
    return np.fft.irfft(np.fft.rfft(samples), count) * count / len(samples)


def _run(*command: str, script: str = "") -> None:
    if not shutil.which(command[0]):
        sys.exit(f"This voice needs {command[0]}: apt-get install {command[0]}")
    subprocess.run(command, input=script, text=True, check=True, capture_output=True)
