import numpy as np
import pytest
import torch

from meant_langmodel.channel.edits import EditArray
from meant_langmodel.lexicon.batch import Batch, Sentence
from meant_langmodel.source.network_inputs import InputEncoder
from meant_langmodel.training.networks import labels
from meant_langmodel.training.networks.choices import list_edits
from meant_langmodel.training.networks.corpus import TrainingSources, label_pairs, tokenise_text
from meant_langmodel.training.networks.corpus_index import build_corpus_index
from meant_langmodel.training.networks.corruption import MAX_CORRUPTED_LENGTH, corrupt_sentence
from meant_langmodel.training.networks.dataset import Dataset
from meant_langmodel.training.networks.error_tables import build_error_tables
from meant_langmodel.training.networks.packing import seed_compiled_rng
from meant_langmodel.training.networks.trainable import TrainableNetwork

pytestmark = pytest.mark.training
PROSE = [
    "There may be a well-known way to set up the printer, somehow.",
    "It is well known that they are in the house of a friend.",
    "A well-known, well-known and well-known author wrote to us.",
]


def undo_corruption(rows, types, insertable_tokens):
    """Return the corrected keys joined without spaces, because a SPLIT label does not say where to split."""
    keys = []
    for index, (token, _, gap, operation, target) in enumerate(rows):
        if gap > labels.NO_GAP:
            keys.append(insertable_tokens[gap - 1])
        if operation == labels.SWAP:
            keys += types[rows[index + 1][0]], types[token]
        elif operation in (labels.SUBSTITUTE, labels.MERGE):
            keys.append(types[target])
        elif operation not in (labels.DELETE, labels.IGNORE):
            keys.append(types[token])
    return "".join(keys[1:-1])


def test_every_kind_of_corruption_occurs_and_is_undone_by_its_labels(model, write_corpus):
    type_ids = {key: index for index, key in enumerate(model.lexicon.keys)}
    text = tokenise_text(
        TrainingSources({write_corpus(PROSE): 1.0}, [], [], ()), model.tokenizer, type_ids, 1
    )
    no_errors = np.empty((0, labels.COLUMN_COUNT), np.int64)
    tables = build_error_tables(model.components, type_ids, text.tokens, no_errors, [], 30, 1)
    index = build_corpus_index(text.tokens, text.starts, len(type_ids), tables.hyphen)
    types, insertable_tokens = list(type_ids), model.language.insertable_tokens
    buffer = np.empty((MAX_CORRUPTED_LENGTH, labels.COLUMN_COUNT), np.int64)
    clean = [line.lower().replace(" ", "") for line in PROSE]
    operations, missing, extra = set(), set(), set()
    seed_compiled_rng(0)
    for sentence in [0, 1] * 3000:
        rows = buffer[: corrupt_sentence(text, index, tables, sentence, buffer)].tolist()
        if all(gap != labels.IGNORE for _, _, gap, _, _ in rows[1:]):
            run_on = clean[sentence] + clean[sentence + 1]
            assert undo_corruption(rows, types, insertable_tokens) in (clean[sentence], run_on)
        operations.update(operation for _, _, _, operation, _ in rows)
        missing.update(insertable_tokens[gap - 1] for _, _, gap, _, _ in rows if gap > labels.NO_GAP)
        extra.update(types[token] for token, _, _, operation, _ in rows if operation == labels.DELETE)
    assert operations == set(range(labels.IGNORE, labels.MERGE + 1))
    assert missing >= {"the", "to", ",", "-", "."}
    assert extra >= {"the", "printer", ",", "-"}


@pytest.mark.parametrize("process_count", [1, 2])
def test_duplicate_and_excluded_sentences_are_never_sampled(model, write_corpus, process_count):
    files = {write_corpus(PROSE): 2.0, write_corpus([PROSE[0], "This one is new."]): 0.5}
    text = tokenise_text(TrainingSources(files, [], [], {PROSE[1]}), model.tokenizer, {}, process_count)
    assert text.weights.tolist() == [2, 0, 2, 0, 0.5]


def test_a_correction_that_is_not_a_candidate_is_ignored(components, sources, plan, create_encoders):
    tokenizer = components.candidates.lexicon.language.tokenizer
    pair = [
        Sentence.from_text(text, tokenizer) for text in ("The farmr has a cloud.", "The farmer has a barn.")
    ]
    vocabularies = [create_encoders()[0].vocabulary]
    dataset = Dataset(components, sources._replace(validation_pairs=[pair]), vocabularies, plan, 1)
    [batch] = dataset.load_validation_batches(corrected=False)
    assert batch.labels.operations[[2, 5]].tolist() == [labels.SUBSTITUTE, labels.IGNORE]
    assert batch.labels.edit_tokens[batch.labels.edit_is_correct].tolist() == [2]


@pytest.mark.parametrize("network_index", [0, 1])
def test_packed_sentences_score_as_they_do_in_checking(
    components, sources, plan, dataset, create_encoders, network_index
):
    lexicon, encoder = components.candidates.lexicon, create_encoders()[network_index]
    for table in (encoder.marks, encoder.traits):
        torch.nn.init.normal_(table.weight)
    batch = next(dataset.load_validation_batches(corrected=False))
    network = TrainableNetwork(encoder, plan.networks[0].learning_rates, 8)
    packed, _ = network(batch.inputs[network_index], batch.labels)

    type_ids = {key: index for index, key in enumerate(dataset.types)}
    tokens = np.concatenate(
        label_pairs(sources.validation_pairs, lexicon.language.insertable_tokens, type_ids)
    )
    tokens = tokens[: len(batch.labels.types)]
    sentence_count = np.count_nonzero(tokens[:, labels.TYPE_COLUMN] == 0)
    sentences = Batch.from_sentences(
        [typed for typed, _ in sources.validation_pairs[:sentence_count]], lexicon
    )
    edits = list_edits(dataset.tables, tokens, subsample=False)
    # In checking, a non-word has the id of UNKNOWN, and so has other features.
    is_known = tokens[edits.token_indexes, labels.TYPE_COLUMN] < len(lexicon)
    edit_array = EditArray.from_columns(edits.token_indexes, 1, edits.meant, edits.error_types, edits.priors)
    edit_logits, gap_logits = torch.zeros_like(packed.edits), torch.zeros_like(packed.gaps)
    for run in InputEncoder(encoder.vocabulary).build_inference_batches(
        sentences, edit_array, lexicon.keys, 1
    ):
        edit_logits[run.rows], outputs = encoder(
            **{name: torch.as_tensor(array) for name, array in run.inputs.items()}
        )
        gap_logits[run.token_indexes] = outputs[:, : -len(labels.OPERATIONS)]
    assert sentence_count > plan.row_count
    assert is_known.any()
    assert torch.allclose(gap_logits, packed.gaps, atol=1e-4)
    assert torch.allclose(
        (edit_logits + batch.labels.edit_priors)[is_known], packed.edits[is_known], atol=1e-3
    )
