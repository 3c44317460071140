from contextlib import closing
from itertools import product

from rapidfuzz.distance import OSA

from meant.project.index.file_vocabulary import FileVocabulary
from meant.project.index.vocabulary_index import VocabularyIndex


def test_similar_words_are_those_one_edit_away_with_the_same_first_letter(tree):
    words = ["".join(letters) for length in (4, 5, 6) for letters in product("abc", repeat=length)]
    with closing(VocabularyIndex(tree({"a.txt": " ".join(words)}), None)) as index:
        index.update()
        vocabulary = FileVocabulary(index, None)
        for key in (word for word in words if len(word) == 5):
            expected = [word for word in words if word[0] == key[0] and OSA.distance(key, word) == 1]
            assert sorted(vocabulary.find_similar_words(key)) == sorted(expected)
