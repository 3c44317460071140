"""Approximate English phonetic keys. Only consonants are kept, so "graff" and "giraffe" both give "grf"."""

PHONETIC_RULES = {
    r"^(?:kn|gn|pn)|gn$": "n",
    r"^wr|rh": "r",
    r"^ps|s?c(?=[eiy](?!a|ou))|z": "s",
    r"mb$": "m",
    r"ph|(?<=[oa]u)gh(?!t)": "f",
    r"(?<=[aeiou])gh": "",
    r"t?ch|sc?h|[stc]i(?=[aou])|t(?=u[ran])": "S",
    r"th": "T",
    r"x": "ks",
    r"ck|[cq]": "k",
    r"dg|j": "g",
    r"^[aeiou]": "a",
    r"(?<=.)[aeiouywh']": "",
}
