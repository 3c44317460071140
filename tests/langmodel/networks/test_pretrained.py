import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from meant_langmodel.lexicon.batch import Sentence
from meant_langmodel.source.network_inputs import InputEncoder
from meant_langmodel.training.english.network_plans import PLANS
from meant_langmodel.training.networks.credits import build_network_credits
from meant_langmodel.training.networks.pretrained import load_pretrained

pytestmark = pytest.mark.training


@pytest.mark.parametrize(
    ("base", "text"),
    [
        ("bert", "Today, the farmers want to see."),
        ("roberta", "The dog's farmer wants to see."),
        ("xlm_roberta", "Nous avons mangé à midi."),
    ],
)
def test_a_new_encoder_computes_the_hidden_states_of_its_base(request, components, write_corpus, base, text):
    source, lexicon = request.getfixturevalue(base), components.candidates.lexicon
    encoder = load_pretrained(source, lexicon, [write_corpus([text])])
    keys, cases = Sentence.from_text(text, lexicon.language.tokenizer)
    words = InputEncoder(encoder.vocabulary).encode_words(["<s>", *keys, "</s>"], [0, *cases, 0])
    pieces = torch.tensor([sum(words, ())])
    *_, hidden = encoder.run_layers(pieces, torch.zeros_like(pieces))
    base_pieces = AutoTokenizer.from_pretrained(source.base)(f" {text}", return_tensors="pt").input_ids
    assert torch.allclose(
        hidden, AutoModel.from_pretrained(source.base)(base_pieces).last_hidden_state, atol=1e-4
    )


def test_a_narrower_encoder_keeps_most_of_the_similarity_between_pieces(components, bert):
    narrow = bert._replace(architecture=bert.architecture._replace(width=24))
    tables = [
        load_pretrained(source, components.candidates.lexicon, []).pieces.weight for source in (bert, narrow)
    ]
    assert tables[1].shape[1] == 24
    assert torch.cosine_similarity(*((table @ table.T).flatten() for table in tables), 0) > 0.8


def test_the_notice_credits_the_base_and_the_teacher_with_their_licences():
    teacher, student, _ = (spec.source.base for spec in PLANS["distil"].networks)
    section = "\n".join(build_network_credits({"large": {"base": student, "teachers": [teacher]}}))
    assert f"large: from {student}; distilled from a fine-tuned {teacher}" in section
    assert "MIT" in section
    assert "Apache-2.0" in section
