"""A summary of a model, for `meant model info`."""

from meant_langmodel.lexicon.lexicon import LISTED
from meant_langmodel.model import Model
from meant_langmodel.source.ngram import NGrams

_FREQUENT_WORD_COUNT = 5


def describe_model(model: Model) -> dict[str, object]:
    """Return the properties of `model` by label, in display order."""
    lexicon, ngrams, store = model.lexicon, model.components.ngrams, model.components.store
    metadata, token_count = store.read_json("about"), lexicon.counts.sum()
    frequent_ids = (-lexicon.log_counts).argsort(kind="stable")[:_FREQUENT_WORD_COUNT]
    levels = ngrams.levels if isinstance(ngrams, NGrams) else ()
    return {
        "directory": model.path,
        "format": store.manifest["format"],
        "language": model.language_code or "not named",
        "size": f"{sum(path.stat().st_size for path in model.path.iterdir()) / 1e6:.1f} MB",
        "trained on": f"{metadata['words']:,} words" + ", added to English" * ("extends" in store.manifest),
        "lexicon": f"{lexicon.get_flag_mask(LISTED).sum():,} words",
        "commonest": ", ".join(
            f"{lexicon.get_spelling(lexicon.keys[word_id])} {lexicon.counts[word_id] / token_count:.1%}"
            for word_id in frequent_ids
            if lexicon.counts[word_id]
        ),
        "order": ngrams.order,
        "smoothing": metadata["smoothing"],
        **{f"{length}-grams": f"{len(level.grams):,}" for length, level in enumerate(levels, 2)},
        **{
            name: "{base}, fine-tuned on {tokens:,} tokens".format(**store.read_json(name))
            for name in model.pass_names[1:]
        },
    }
