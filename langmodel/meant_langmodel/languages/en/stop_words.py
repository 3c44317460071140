"""Stop word patterns that distinguish a line of English from a line of code."""

import re

# Common in English, and keywords in no language.
PROSE_STOP_WORDS = re.compile(
    r"(?<![^\s(])(?:[Tt]he|an|of|to|[Tt]hat|are|was|were|be|been|[Ww]e|[Yy]ou|your|[Ii]t|its|which|will|would"
    r"|should|must|can|cannot|could|may|has|have|does|but|than|there|these|they|so|only|also|because|[A-Za-z]+n't"
    r"|(?:a|by|at|on|is|[Tt]his)(?= [a-z]{3,}[ ,.])(?! (?:and|not|for|else|then|instanceof) ))"
    r"(?![^\s,.])(?! [-+*/|:<>!=]?=)"
)
AMBIGUOUS_STOP_WORDS = re.compile(" (?:a|and|as|at|by|for|from|if|in|is|no|not|on|or|this|when|while|with) ")
"""Common in English, but in code too."""
