"""The part of a model's notice that credits the pretrained models behind its networks."""

from collections.abc import Iterator, Mapping
from typing import Any

_APACHE = "Apache-2.0, whose text is below"
_CREDITS = {
    "FacebookAI/roberta-large": "RoBERTa, Liu et al. 2019, Facebook AI; MIT",
    "FacebookAI/xlm-roberta-base": "XLM-R, Conneau et al. 2019, Facebook AI; MIT",
    "distilbert/distilroberta-base": f"DistilRoBERTa, Sanh et al. 2019, Hugging Face; {_APACHE}",
    "sentence-transformers/all-MiniLM-L12-v2": f"Sentence Transformers, from Microsoft's MiniLM; {_APACHE}",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": f"Reimers and Gurevych 2019; {_APACHE}",
}
"""From each model's card on the Hugging Face Hub. A plan that uses another model must add it here."""


def build_network_credits(metadata_by_name: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    """Yield the lines of the section, given the contents of each network's JSON file."""
    yield "NETWORKS\n"
    yield "Each has a pretrained model's vocabulary, and weights derived from that model, fine-tuned and quantised."
    models = set()
    for name, metadata in metadata_by_name.items():
        teachers = metadata.get("teachers", ())
        distillation = "".join(f"; distilled from a fine-tuned {teacher}" for teacher in teachers)
        yield f"  {name}: from {metadata['base']}{distillation}"
        models.update([metadata["base"], *teachers])
    yield ""
    yield from (f"{model}\n  {_CREDITS[model]}" for model in sorted(models))
