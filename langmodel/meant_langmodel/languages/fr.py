"""French: its elisions, two spellings, endings and usual confusions."""

import re
from collections.abc import Iterable
from typing import ClassVar

from meant_langmodel.languages.language import Language, WordClasses
from meant_langmodel.text.tokens import Tokenizer

_ELIDED = "c d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu presqu"
_PREFIX = re.compile("anti|auto|co|dés|dé|hyper|inter|macro|méta|micro|mono|multi|non|post|pré|ré|re|sur")
_OPTIONAL_ENDINGS = (
    "s x e es le les ne nes te tes se ses ve ves fe fes ive ives ère ères ière ières euse euses esse esses "
    "ice ices rice rices trice trices ale ales aux elle elles enne ennes nt ent"
)
_CALENDAR = "lun mar mer jeu ven sam dim janv févr fév avr juil juill sept oct nov déc"
_MIN_ROOT_LENGTH = 5
_KEEPS_CIRCUMFLEX = re.compile(r"^(?:dû|[ms]ûr(?:e?s?)|jeûnes?|cr[oû]î?[ts])$|(?<![ao])[îû](?:mes|tes|t)$")
_REFORMS = (
    ("î", "i"),
    ("û", "u"),
    ("guë", "güe"),
    ("guï", "güi"),
    (r"é(?=[^aeiouyéè]{1,2}e(?:r(?:a|ai|as|ons|ez|ont|ais|ait|ions|iez|aient)|ments?|ries?)$)", "è"),
    (r"(renouv|amonc|ruiss|niv|fic|ép)ell(?=e)", r"\1èl"),
    (r"(étiqu|empaqu|feuill|cach)ett(?=e(?:nt|r))", r"\1èt"),
    ("^oignon", "ognon"),
    ("^nénuphar", "nénufar"),
    ("^(week|porte|plate|mille|contre|entre|extra|ultra|infra|intra)-", r"\1"),
)
"""The spelling reform of 1990, as (pattern, replacement) rules applied to a traditional spelling."""
_REFORMED = re.compile("|".join(pattern for pattern, _ in _REFORMS))
_INSERTABLE_TOKENS = (
    "de la le les des un une à en du est sont que qui et ne il on "
    "se pour dans par sur au a ce vous nous y être d' l' n' qu' s' , -"
)


class French(Language):
    tokenizer = Tokenizer(
        titles=("cf", "chap", "dr", "ex", "fig", "mlle", "mm", "mme", "vs"),
        closers=("etc",),
        ordinals=("e", "er", "re", "ère", "ème"),
        elisions=[f"{word}'" for word in _ELIDED.split()],
    )
    keyboard = ("azertyuiop", "qsdfghjklmù", "wxcvbn")
    optional_endings = frozenset(_OPTIONAL_ENDINGS.split())
    calendar_abbreviations = frozenset(_CALENDAR.split())
    drops_accents = True
    endings = (
        *(
            "- e s es",
            "- x",
            "e es ent é ée és ées er ez",
            "ai ais ait aient é",
            "ra ras rai rais rait ront rons rez",
        ),
        *("i ie is ies it ir", "it issent", "t s vent sent ent", "d ds dent", "ons ont", "al ale ales aux"),
        *("el elle els elles", "if ive ifs ives", "eux euse euses", "er ère ers ères", "en enne ens ennes"),
        *("et ète ets ètes", "ient iens iennent", "on onne ons onnes", "eau eaux elle elles"),
    )
    plural_endings = ("s", "x", "e", "es")
    closed_classes = (
        "le la les",
        "de des du",
        "à de en dans sur par pour",
        "qui que dont",
        "un une des",
        "ce cet cette ces",
    )
    insertable_tokens = tuple(_INSERTABLE_TOKENS.split())
    confusion_sets = (
        *(
            "a à",
            "ou où",
            "et est",
            "ce se",
            "ces ses",
            "c' s'",
            "on ont",
            "son sont",
            "la là",
            "sa ça",
            "du dû",
        ),
        *(
            "sur sûr",
            "des dès",
            "peu peut peux",
            "près prêt",
            "quand quant",
            "leur leurs",
            "tout tous",
            "ni nie",
        ),
        *("quel quelle quels quelles", "soi soit soient", "mais mes met mets", "voir voire", "tache tâche"),
        *("cet cette", "est ait", "censé sensé", "cour cours court", "foi fois", "parti partie", "coté côté"),
    )
    transliterations: ClassVar = {"œ": "oe", "æ": "ae"}
    phonetic_rules: ClassVar = {
        r"œ|oe": "e",
        r"e?au": "o",
        r"[ae][nm](?![aeiouynm])": "A",
        r"ph": "f",
        r"s?c(?=[eiy])|t(?=ion)|z": "s",
        r"ch": "S",
        r"qu?|c": "k",
        r"gu(?=a)": "g",
        r"y": "i",
        r"h": "",
    }

    def get_spelling_variants(self, word: str) -> Iterable[str]:
        if not _REFORMED.search(word) or _KEEPS_CIRCUMFLEX.search(word):
            return ()
        return {re.sub(pattern, replacement, word) for pattern, replacement in _REFORMS} - {word}

    def is_second_person(self, key: str, words: WordClasses) -> bool:
        return key.endswith("ez")

    def is_derived(self, key: str, words: WordClasses) -> bool:
        root = key[prefix.end() :] if (prefix := _PREFIX.match(key)) else ""
        return len(root) >= _MIN_ROOT_LENGTH and words.is_listed(root)


LANGUAGE = French("fr")
