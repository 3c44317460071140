"""German: its compounds, capitals, endings and usual confusions."""

from itertools import product
from typing import ClassVar, get_args

from meant_langmodel.languages.dialects import GermanDialect
from meant_langmodel.languages.language import Language, WordClasses
from meant_langmodel.text.tokens import Tokenizer

_TITLES = (
    "abb abs bsp bspw bzgl bzw ca dr engl evtl exkl ggf inkl insb kap max min mio mrd nr prof sog vgl vs zzgl"
)
_PARTICLES = "ab an auf aus bei ein ent mit nach neu um un ver vor weg zu"
"""The short prefixes of compounds. Other parts need `_MIN_PART_LENGTH` letters, or most typos would be compounds."""
_LINKING_SUFFIXES = ("ungs", "ions", "heits", "keits", "täts", "schafts")
_SECOND_PERSON = ("du", "dich", "dir", "bist", "hast", "gib", "lass", "lies", "nimm", "sieh")
_OPTIONAL_ENDINGS = "in inn innen e em en er es m n r s"
_CALENDAR = "mo di mi do fr sa so jan feb mär mrz apr jun jul aug sep sept okt nov dez jän"
_AUSTRIAN_WORDS = (
    "jänner feber heuer heurig weiters allfällig erdapfel erdäpfel paradeiser marille karfiol topfen obers "
    "schlagobers kren faschierte sackerl stiege gehsteig mistkübel bankomat trafik matura maturant jause "
    "spital ordination kassa erlagschein einlangen eingelangt einlangend urgieren refundieren beeinspruchen "
    "aufscheinen ehebaldigst ehestmöglich zuseher kundmachung angelobung pönale aliquot retournieren"
)
_SWISS_WORDS = (
    "velo trottoir perron billett natel parkieren parkiert grillieren grilliert zügeln traktandum traktanden "
    "offerte pendenz pendent innert allfällig coiffeur poulet glace rüebli znüni zvieri grüezi lavabo "
    "stockwerkeigentum vernehmlassung unterbruch unterbrüche entscheid einlässlich inskünftig matura spital"
)
_REGIONAL_WORDS = {"de-AT": frozenset(_AUSTRIAN_WORDS.split()), "de-CH": frozenset(_SWISS_WORDS.split())}
_MAX_DOUBLE_S_COUNT = 4
_MIN_PART_LENGTH = 4
_MAX_PARTS = 4


def _is_compound_prefix(part: str, words: WordClasses) -> bool:
    """Whether `part` can start a compound: a word, a noun with a linking "s", or a verb stem such as "lauf"."""
    if len(part) < _MIN_PART_LENGTH:
        return part in _PARTICLES.split() or (len(part) == _MIN_PART_LENGTH - 1 and words.is_noun(part))
    has_linking_s = part.endswith("s") and words.is_noun(part[:-1])
    return has_linking_s or words.is_listed(part) or words.is_listed(part + "en")


def _is_compound(key: str, words: WordClasses, max_parts: int) -> bool:
    return max_parts > 1 and any(
        _is_compound_prefix(key[:index], words)
        and (words.is_listed(key[index:]) or _is_compound(key[index:], words, max_parts - 1))
        for index in range(2, len(key) - _MIN_PART_LENGTH + 1)
    )


_INSERTABLE_TOKENS = (
    "der die das den dem des ein eine einen einem einer zu in im von mit auf für an "
    "ist sind wird werden es sich und dass als wie man sie wir hat haben kann um , -"
)


class German(Language):
    tokenizer = Tokenizer(titles=_TITLES.split(), closers=("etc", "usw"))
    keyboard = ("qwertzuiopü", "asdfghjklöä", "yxcvbnm")
    dialects = get_args(GermanDialect)
    optional_endings = frozenset(_OPTIONAL_ENDINGS.split())
    calendar_abbreviations = frozenset(_CALENDAR.split())
    capitalises_nouns = True
    endings = (
        "- e em en er es",
        "- n s",
        "e en t st et est",
        "n t",
        "t te ten",
        "m n r s",
        "as em en er es ie",
    )
    plural_endings = ("e", "en", "er", "es", "n", "s")
    closed_classes = (
        "der die das den dem des",
        "ein eine einen einem einer eines",
        "in an auf bei zu mit von für",
        "als wie",
    )
    insertable_tokens = tuple(_INSERTABLE_TOKENS.split())
    confusion_sets = (
        *("das dass", "seit seid", "wider wieder", "wen wenn", "den denn", "man mann", "war wahr"),
        *("ist isst", "fast fasst", "wird wirt", "end ent", "viel fiel", "mal mahl", "standard standart"),
        *(
            "seite saite",
            "leere lehre",
            "wart ward",
            "weise waise",
            "in ihn",
            "im ihm",
            "dem den",
            "einem einen",
        ),
    )
    transliterations: ClassVar = {"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}
    phonetic_rules: ClassVar = {
        r"ae|e": "e",
        r"oe": "o",
        r"ue|y": "u",
        r"ie": "i",
        r"(?<=[aeiourt])h": "",
        r"ß": "s",
        r"ph|v": "f",
        r"chs|x": "ks",
        r"ck|c(?!h)": "k",
        r"tz": "z",
        r"dt|d$": "t",
    }

    def is_second_person(self, key: str, words: WordClasses) -> bool:
        if key.endswith("st") and any(map(words.is_listed, (key[:-2] + "en", key[:-2] + "n"))):
            return True
        is_imperative = key.endswith("e") and words.is_listed(key + "nd") and not words.is_noun(key)
        return is_imperative or key.startswith("dein") or key in _SECOND_PERSON

    def is_valid_variant(
        self, key: str, before: str, after: str, dialects: tuple[str, ...], words: WordClasses
    ) -> bool:
        # The word list has some verbs, such as "posten", only as nouns. A listed participle shows the verb.
        stem = key.removesuffix("n").removesuffix("e")
        is_verb = (
            key.endswith("n")
            and words.is_noun(key)
            and any(map(words.is_listed, (f"ge{stem}t", f"ge{stem}et")))
        )
        return is_verb or super().is_valid_variant(key, before, after, dialects, words)

    def is_regional_form(self, key: str, dialects: tuple[str, ...], words: WordClasses) -> bool:
        forms = self.get_equivalent_forms(key)
        if any(not _REGIONAL_WORDS.get(dialect, frozenset()).isdisjoint(forms) for dialect in dialects):
            return True
        # Elsewhere "ss" for "ß" is a common error, so Swiss spelling must be declared.
        first, *parts = key.split("ss")
        if dialects != ("de-CH",) or not 0 < len(parts) <= _MAX_DOUBLE_S_COUNT:
            return False
        spellings = {
            first + "".join(rest) for rest in product(*(("ss" + part, "ß" + part) for part in parts))
        }
        return any(words.is_listed(word) or self.is_derived(word, words) for word in spellings - {key})

    def respell(self, key: str, dialect: str) -> str | None:
        return key.replace("ß", "ss") if dialect == "de-CH" and "ß" in key else None

    def is_derived(self, key: str, words: WordClasses) -> bool:
        # "Entwicklungs- und Testumgebung" has a first part on its own.
        is_suspended_part = key.endswith(_LINKING_SUFFIXES) and words.is_listed(key[:-1])
        return is_suspended_part or _is_compound(key, words, _MAX_PARTS)


LANGUAGE = German("de")
