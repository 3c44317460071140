"""The network stage of a recipe: initialises the networks of a plan, trains them, and exports them to a model."""

import lzma
import random
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from meant_langmodel.decision.weights import Weights
from meant_langmodel.lexicon.lexicon import Lexicon
from meant_langmodel.model import Model
from meant_langmodel.passes.components import ModelComponents
from meant_langmodel.source.network_inputs import InputEncoder, Vocabulary
from meant_langmodel.storage.model_store import ModelError, ModelStore, open_store
from meant_langmodel.training.counts.corpus import split
from meant_langmodel.training.networks.checkpoint import load_checkpoint
from meant_langmodel.training.networks.corpus import TrainingSources
from meant_langmodel.training.networks.dataset import Dataset
from meant_langmodel.training.networks.encoder import Encoder
from meant_langmodel.training.networks.export import Provenance, export_encoder, restore_encoder
from meant_langmodel.training.networks.loop import run_training
from meant_langmodel.training.networks.plan import NetworkSpec, Pretrained, RunOptions, TrainingPlan
from meant_langmodel.training.networks.pretrained import load_pretrained
from meant_langmodel.training.networks.schedule import Schedule
from meant_langmodel.training.networks.trainable import TrainableNetwork
from meant_langmodel.training.networks.validation import FALSE_ALARM_RATE, measure_recall

_EXAMPLE_SENTENCE_COUNT, _EXAMPLE_PARAGRAPHS_PER_FILE, _EXAMPLE_BATCH_PIECES = 400, 200, 2000


def _initialise_encoder(
    spec: NetworkSpec, lexicon: Lexicon, corpus_files: Iterable[Path]
) -> tuple[Encoder, Provenance]:
    if isinstance(spec.source, Pretrained):
        return load_pretrained(spec.source, lexicon, corpus_files), Provenance(spec.source.base)
    store = open_store(spec.source)
    return restore_encoder(store, spec.name, lexicon.language.insertable_tokens), Provenance.load(
        store, spec.name
    )


def sample_inference_inputs(
    components: ModelComponents, vocabulary: Vocabulary, corpus_files: Iterable[Path]
) -> list[dict[str, Tensor]]:
    """Return inputs as in checking, from every file. Half the sentences lack a word, so that errors are covered."""
    model, rng, paragraphs = Model(components, Weights(components.tuning, {})), random.Random(0), list[str]()
    for path in corpus_files:
        with lzma.open(path, "rt", encoding="utf-8") as file:
            paragraphs += islice(file, _EXAMPLE_PARAGRAPHS_PER_FILE)
    sentences = [text.split() for text in split(paragraphs, model.tokenizer)]
    sentences = rng.sample(sentences, min(len(sentences), _EXAMPLE_SENTENCE_COUNT))
    for words in sentences[::2]:
        if len(words) > 3:
            del words[rng.randrange(len(words))]
    lattice = model.build_lattice([" ".join(words) for words in sentences])
    edits = lattice.edits.take(lattice.edits.word_count == 1)
    batches = InputEncoder(vocabulary).build_inference_batches(
        lattice.batch, edits, model.lexicon.keys, _EXAMPLE_BATCH_PIECES
    )
    return [{name: torch.as_tensor(array) for name, array in batch.inputs.items()} for batch in batches]


def train_networks(
    plan: TrainingPlan,
    components: ModelComponents,
    sources: TrainingSources,
    options: RunOptions,
    store: ModelStore,
) -> None:
    """Train `plan`, resuming from the checkpoint if there is one, and write its exported networks to `store`."""
    torch.manual_seed(0)
    lexicon = components.candidates.lexicon
    if not lexicon.language.insertable_tokens:
        raise ModelError(
            f"a network needs insertable_tokens, and the language {lexicon.language.code!r} has none"
        )
    encoders, provenances = zip(
        *(_initialise_encoder(spec, lexicon, sources.file_weights) for spec in plan.networks), strict=True
    )
    dataset = Dataset(
        components, sources, [encoder.vocabulary for encoder in encoders], plan, options.process_count
    )
    networks, teacher_width = [], encoders[0].architecture.width
    for spec, encoder in zip(plan.networks, encoders, strict=True):
        encoder.freeze_below(plan.frozen_layer_count)
        networks.append(
            TrainableNetwork(
                encoder, spec.learning_rates, teacher_width, compile_layers=options.compile_layers
            )
        )
    progress = run_training(
        networks, dataset, Schedule(plan, options), load_checkpoint(options.checkpoint, networks)
    )

    print(f"Held-out errors corrected, at a false alarm rate of {FALSE_ALARM_RATE} per token:")
    for spec, recall in zip(plan.networks, measure_recall(networks, dataset), strict=True):
        print(f"  {spec.name}:", ", ".join(f"{kind} {fraction:.0%}" for kind, fraction in recall.items()))
    # A student also derives from whatever its teacher was distilled from.
    teacher_bases = {provenances[0].base, *provenances[0].teachers}
    for spec, encoder, previous in zip(plan.networks, encoders, provenances, strict=True):
        if spec.is_exported:
            provenance = Provenance(
                previous.base,
                sorted({*previous.teachers, *teacher_bases} - {previous.base}),
                previous.tokens + progress.tokens,
                previous.minutes + round(progress.seconds / 60),
            )
            examples = sample_inference_inputs(components, encoder.vocabulary, sources.file_weights)
            export_encoder(encoder.cpu(), provenance, examples, store, spec.name)
