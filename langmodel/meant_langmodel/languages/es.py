"""Spanish: its clitics, opening marks, endings and usual confusions."""

import re
from typing import ClassVar, get_args

from meant_langmodel.languages.dialects import SpanishDialect
from meant_langmodel.languages.language import Language, WordClasses, strip_accents
from meant_langmodel.text.tokens import Tokenizer

_CLITIC = "(?:l[aeo]s?|me|te|se|nos|os)"
_WITH_CLITICS = re.compile(
    rf"(.+[aeií]r){_CLITIC}|(.+[áéí]r){_CLITIC}{{2}}|(.+[áé]ndo|.*[áéíóú][^aeiou]*[iu]?[ae]n?){_CLITIC}{{1,2}}"
)
"""A verb with enclitic pronouns. The stress does not move, so all forms but those like "usarlo" need an accent."""
_SECOND_PERSON = re.compile("(.+?)(?:[aei]rás|ías|as|es)")
_PREFIX = re.compile("anti|auto|des|hiper|inter|macro|meta|micro|multi|pos|pre|re|semi|sobre|sub|super")
_CALENDAR = "lun mar mié jue vie sáb dom ene feb abr may jun jul ago sep sept oct nov dic"
_NEUTRAL_WORDS = "todes elle elles nosotres amigues niñes chiques bienvenides compañeres"
_NEUTRAL_X = re.compile("(?<=[^aeiou])x(?=s?$)")
"""The gender-neutral ending of "todxs"."""
_VOSEO = re.compile("(.{2,})([áéí])(s?)")
_VOSEO_WITH_CLITICS = re.compile(f"(.{{2,}}?[aei]){_CLITIC}{{1,2}}")
"""As in "fijate". Without voseo it would be "fíjate" without its accent."""
_MIN_ROOT_LENGTH = 5
_INSERTABLE_TOKENS = (
    "de la el los las un una a en que y se es son por para con del al lo le como su ha ser más , ¿"
)


class Spanish(Language):
    tokenizer = Tokenizer(
        titles=("aprox", "dr", "dra", "ej", "fig", "núm", "pág", "sr", "sra", "srta", "ud", "uds", "vs"),
        closers=("etc",),
        ordinals=("º", "ª", "er", "do", "ro", "to"),
        marks="¿¡",
    )
    keyboard = ("qwertyuiop", "asdfghjklñ", "zxcvbnm")
    dialects = get_args(SpanishDialect)
    optional_endings = frozenset(("a", "as", "o", "os", "e", "es", "s", "n"))
    calendar_abbreviations = frozenset(_CALENDAR.split())
    drops_accents = True
    endings = (
        *("- s es", "- a", "- n r s", "o a os as", "a an as e en es ar ado", "e en es er ir ido", "ón ones"),
        *("o ó", "e é", "ará arán arás ara aran aras", "ía ían ías", "ó aron", "lo la los las le les"),
    )
    plural_endings = ("s", "es")
    closed_classes = ("el la los las lo", "a de en por para con", "un una", "le lo les")
    insertable_tokens = tuple(_INSERTABLE_TOKENS.split())
    confusion_sets = (
        *(
            "si sí",
            "el él",
            "tu tú",
            "mi mí",
            "se sé",
            "de dé",
            "te té",
            "mas más",
            "aun aún",
            "a ha",
            "e he",
        ),
        *(
            "que qué",
            "como cómo",
            "cual cuál",
            "cuales cuáles",
            "cuando cuándo",
            "donde dónde",
            "quien quién",
        ),
        *("cuanto cuánto", "esta está", "estas estás", "este esté", "porque porqué", "hay ahí ay", "has haz"),
        *("hecho echo", "hecha echa", "haya halla", "tuvo tubo", "vez ves", "hacia hacía", "vaya valla"),
    )
    phonetic_rules: ClassVar = {
        r"v": "b",
        r"s?c(?=[ei])|z|x(?![aeiou])": "s",
        r"ch": "S",
        r"qu|c": "k",
        r"g(?=[ei])": "j",
        r"ll|y": "i",
        r"h": "",
        r"m(?=[bpv])": "n",
    }

    def is_second_person(self, key: str, words: WordClasses) -> bool:
        verb = _SECOND_PERSON.fullmatch(key)
        return key in ("te", "tus") or bool(
            verb and any(words.is_listed(verb[1] + ending) for ending in ("ar", "er", "ir"))
        )

    def is_regional_form(self, key: str, dialects: tuple[str, ...], words: WordClasses) -> bool:
        masculine = _NEUTRAL_X.sub("o", key)
        if key in _NEUTRAL_WORDS.split() or (masculine != key and words.is_listed(masculine)):
            return True
        if dialects == ("es-ES",):
            return False
        if verb := _VOSEO.fullmatch(key):
            stem, vowel, present_ending = verb.groups()
            # "está" and "estás" have the shape of voseo, but are often typed for "esta" and "estas".
            is_distinctive = stem != "est" and (bool(present_ending) or not words.is_listed(key))
            return is_distinctive and words.is_listed(f"{stem}{strip_accents(vowel)}r")
        if "es-ES" not in dialects and (verb := _VOSEO_WITH_CLITICS.fullmatch(key)):
            return not words.is_listed(key) and words.is_listed(verb[1] + "r")
        return key in ("vos", "sos")

    def is_derived(self, key: str, words: WordClasses) -> bool:
        if (verb := _WITH_CLITICS.fullmatch(key)) and words.is_listed(
            strip_accents(verb[verb.lastindex or 0])
        ):
            return True
        if key.endswith(("amente", "lmente", "emente")) and words.is_listed(key.removesuffix("mente")):
            return True
        root = key[prefix.end() :] if (prefix := _PREFIX.match(key)) else ""
        return len(root) >= _MIN_ROOT_LENGTH and words.is_listed(root)


LANGUAGE = Spanish("es")
