"""Next-word completion, in prose and comments."""

import re

from lsprotocol import types

from meant.checker import Checker
from meant.lsp.session import Session
from meant.lsp.state.scheduler import CheckError

_PARTIAL_WORD = re.compile(r"(?<![\w'’])\w[\w'’]*\Z")


async def get_completions(session: Session, params: types.CompletionParams) -> types.CompletionList | None:
    buffer = session.buffers.get(params.text_document.uri)
    if not (buffer and buffer.project and buffer.project.settings.completion):
        return None
    if any(map(session.is_loading, session.buffers.values())):
        return types.CompletionList(is_incomplete=True, items=[])
    document = buffer.document
    cursor = session.client.to_offset(document, params.position)

    def predict_words(checker: Checker) -> tuple[str, list[str]]:
        context, model = checker.get_completion_context(cursor), checker.get_model_at(cursor)
        if context is None or model is None:
            return "", []
        typed = match[0] if (match := _PARTIAL_WORD.search(context)) else ""
        before = context.removesuffix(typed)
        apostrophe = "’" if "’" in context else "'"
        words = [word.replace("'", apostrophe) for word, _ in model.predictor.predict(before, prefix=typed)]
        starts_sentence = not context.strip()
        return typed, [word[0].upper() + word[1:] for word in words] if starts_sentence else words

    try:
        typed, words = await session.scheduler.query_checker(buffer, predict_words)
    except CheckError:  # It is reported with the diagnostics.
        return None
    if not (words and document.text.endswith(typed, 0, cursor)):
        return None
    replaced_range = session.client.to_range(document, cursor - len(typed), cursor)
    items = [
        types.CompletionItem(
            word,
            kind=types.CompletionItemKind.Text,
            sort_text=f"{rank:02}",
            text_edit=types.TextEdit(replaced_range, word),
        )
        for rank, word in enumerate(words)
    ]
    # Each new letter brings other words into the likeliest few.
    return types.CompletionList(is_incomplete=True, items=items)
