"""A machine listening test: a voice speaks, a radio channel spoils it, pocketsphinx listens.

The channel keeps 300 to 3,400 Hz of the speech, and adds noise 20 dB below it: either in the same
band, or white. The recogniser chooses among the words of one list, and knows every CMUdict
pronunciation of each.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from pocketsphinx import Decoder

from benchmarks.voices import RATE, spoken
from dorobeth.codebook.words import Word

BAND = (300, 3400)
SNR = 20  # dB
NOISES = ("in-band", "white")


def band_limited(samples: np.ndarray) -> np.ndarray:
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    kept = (hertz >= BAND[0]) & (hertz <= BAND[1])
    return np.fft.irfft(np.fft.rfft(samples) * kept, len(samples))


def over_radio(samples: np.ndarray, kind: str, seed: int) -> bytes:
    speech = band_limited(samples)
    noise = np.random.default_rng(seed).normal(size=len(speech))
    noise = noise if kind == "white" else band_limited(noise)
    heard = speech + noise * speech.std() / noise.std() / 10 ** (SNR / 20)
    return heard.clip(-32768, 32767).astype(np.int16).tobytes()


def misheard(
    words: Sequence[Word], voice: str, noise: str, *, rescoring: bool = False
) -> list[tuple[str, str]]:
    """Each word that was not recognised, and what was heard.

    `rescoring` is pocketsphinx's second pass, `bestpath`, which is on by default there. With a
    closed grammar it overturns right answers, for every list alike.
    """
    decoder = Decoder(lm=None, dict=None, samprate=RATE, bestpath=rescoring, loglevel="FATAL")
    for word in words:
        for number, phonemes in enumerate(word.phonemes, 1):
            plain = " ".join(phoneme.rstrip("012") for phoneme in phonemes.split())
            decoder.add_word(word.text if number == 1 else f"{word.text}({number})", plain, False)
    texts = [word.text for word in words]
    grammar = f"#JSGF V1.0; grammar words; public <word> = {' | '.join(texts)};"
    decoder.add_jsgf_string("words", grammar)
    decoder.activate_search("words")
    errors = []
    for text, samples in zip(texts, spoken(texts, voice), strict=True):
        decoder.start_utt()
        decoder.process_raw(over_radio(samples, noise, zlib.crc32(text.encode())), full_utt=True)
        decoder.end_utt()
        if (heard := hypothesis.hypstr if (hypothesis := decoder.hyp()) else "") != text:
            errors.append((text, heard))
    return errors
