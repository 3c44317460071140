"""Generates synthetic misspellings."""

import math
import random

from meant_langmodel.channel.candidates import CandidateGenerator


def generate_misspelling(key: str, candidates: CandidateGenerator, rng: random.Random) -> str:
    """Return a non-word: one of several random edits of `key`, sampled by the channel's rates."""
    nonwords = []
    for _ in range(8):
        index, letter = rng.randrange(len(key)), rng.choice("aeioustnrlcdmphg" + key)
        head, current, tail = key[:index], key[index], key[index + 1 :]
        endings = (tail, letter + tail, current + letter + tail, tail[:1] + current + tail[1:])
        typed = head + rng.choice(endings)
        if typed.isalpha() and not candidates.lexicon.is_listed(typed):
            nonwords.append(typed)
    weights = [math.exp(candidates.channel.log_probability(typed, key) / 2) for typed in nonwords]
    return rng.choices(nonwords, weights)[0] if nonwords else key
