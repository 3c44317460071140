"""Selects the word pieces of a pretrained tokenizer that a network keeps, and renames them in BERT's convention."""

import lzma
import string
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from tokenizers import Tokenizer, models

from meant_langmodel.source.network_inputs import CONTINUATION_PREFIX

_BPE_SPACE, _UNIGRAM_SPACE = "Ġ", "▁"
_BPE_EM_DASH = "âĢĶ"
_SPECIAL_PIECES = {"[CLS]": "<s>", "[SEP]": "</s>", "[UNK]": "<unk>", "[MASK]": "<mask>"}
_MARKS = (*string.punctuation, "...")
_OPENING_MARKS = "([{&$#¿¡"
_LATIN_LETTERS = string.ascii_letters + "àâäáçéèêëíîïñóôöœùûüúÿßÀÂÄÁÇÉÈÊÍÎÑÓÔÖŒÜÚ"
_MAX_MULTILINGUAL_PIECES = 14_000
_CHARACTERS_PER_FILE, _MAX_COUNTED_WORDS = 4_000_000, 200_000


def _rename_piece(piece: str, space: str) -> str:
    return piece.removeprefix(space) if piece.startswith(space) else CONTINUATION_PREFIX + piece


def _is_ascii_word(text: str) -> bool:
    return text.isascii() and text.isalpha()


def _select_marks(ids: Mapping[str, int], space: str, marks: Iterable[str]) -> dict[str, int]:
    """Return the special pieces and the punctuation marks. Only an opening mark follows a space."""
    selected = {name: ids[piece] for name, piece in _SPECIAL_PIECES.items()} | {"10": ids[space + "10"]}
    for mark in marks:
        spaced = space + mark
        piece = spaced if mark in _OPENING_MARKS and spaced in ids else mark
        selected[mark] = ids.get(piece, ids["<unk>"])
    return selected


def _select_bert_pieces(ids: Mapping[str, int]) -> dict[str, int]:
    non_words = {*_SPECIAL_PIECES, *_MARKS, "10", "—"}
    return {
        piece: index
        for piece, index in ids.items()
        if piece in non_words or _is_ascii_word(piece.removeprefix(CONTINUATION_PREFIX))
    }


def _select_roberta_pieces(ids: Mapping[str, int]) -> dict[str, int]:
    words = {
        _rename_piece(piece, _BPE_SPACE): index
        for piece, index in ids.items()
        if _is_ascii_word(piece.removeprefix(_BPE_SPACE).removeprefix("'"))
    }
    return _select_marks(ids, _BPE_SPACE, _MARKS) | {"—": ids[_BPE_SPACE + _BPE_EM_DASH]} | words


def _count_pieces(tokenizer: Tokenizer, corpus_files: Iterable[Path]) -> Counter[str]:
    word_counts: Counter[str] = Counter()
    for path in corpus_files:
        with lzma.open(path, "rt", encoding="utf-8") as file:
            word_counts.update(file.read(_CHARACTERS_PER_FILE).replace("'", " ").replace("’", " ").split())
    words = [word for word, _ in word_counts.most_common(_MAX_COUNTED_WORDS)]
    piece_counts: Counter[str] = Counter()
    for word, encoding in zip(words, tokenizer.encode_batch(words, add_special_tokens=False), strict=True):
        piece_counts.update(dict.fromkeys(encoding.tokens, word_counts[word]))
    return piece_counts


def _select_multilingual_pieces(ids: Mapping[str, int], piece_counts: Counter[str]) -> dict[str, int]:
    """Return every Latin letter, and the most frequent pieces."""
    selected = _select_marks(ids, _UNIGRAM_SPACE, (*_MARKS, "—", "¿", "¡"))
    for letter in _LATIN_LETTERS:
        plain = ids.get(letter, ids["<unk>"])
        selected |= {CONTINUATION_PREFIX + letter: plain, letter: ids.get(_UNIGRAM_SPACE + letter, plain)}
    for piece, _ in piece_counts.most_common():
        is_word_piece = piece in ids and piece.removeprefix(_UNIGRAM_SPACE).isalpha()
        if is_word_piece and len(selected) < _MAX_MULTILINGUAL_PIECES:
            selected[_rename_piece(piece, _UNIGRAM_SPACE)] = ids[piece]
    return selected


def select_pieces(tokenizer_file: Path, corpus_files: Iterable[Path]) -> dict[str, int]:
    """Return each selected piece with its id in the pretrained model."""
    tokenizer = Tokenizer.from_file(str(tokenizer_file))
    tokenizer.no_padding()
    # `get_vocab` has a different order in each process, and a checkpoint needs the same one.
    ids = dict(sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]))
    if isinstance(tokenizer.model, models.WordPiece):
        return _select_bert_pieces(ids)
    if isinstance(tokenizer.model, models.BPE):
        return _select_roberta_pieces(ids)
    return _select_multilingual_pieces(ids, _count_pieces(tokenizer, corpus_files))
