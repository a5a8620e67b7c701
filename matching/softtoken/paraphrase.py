"""Rewording a template by translating it to German and back (section 3.1)."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from core.errors import InputError
from core.pretrained import load
from core.progress import Progress, silent
from matching.softtoken.templates import PLACEHOLDER, check_template

# The original T5 translates only out of English. FLAN-T5 was also tuned to translate into it.
TRANSLATOR = "google/flan-t5-base"
BEAMS = 3
STAND_INS = range(101, 1000)


def paraphrase(template: str, model: str = TRANSLATOR, progress: Progress = silent) -> str:
    """The likeliest round trip that keeps every column and differs from `template`.

    The paper translates whole records and parses their values back out. A small T5 garbles
    most values, so each column travels as a short code that it copies faithfully.
    """
    columns = PLACEHOLDER.findall(template)
    codes = {f"X{number}": column for number, column in zip(STAND_INS, columns, strict=False)}
    upcoming = iter(codes)
    english = PLACEHOLDER.sub(lambda _: next(upcoming), template)
    english = f"{english[0].upper()}{english[1:].rstrip('.')}."  # a fragment comes back as it went
    chances: Counter[str] = Counter()
    outward = _translate("English to German", english, model, progress)
    for number, (german, there) in enumerate(outward):
        progress(number / BEAMS, "Translating the template back")
        for returned, back in _translate("German to English", german, model, progress):
            reworded = _with_columns(returned, codes)
            if _words(reworded) != _words(template) and _keeps(reworded, columns):
                chances[reworded] += there * back  # type: ignore[assignment]
    if not chances:
        raise InputError(
            "Translating it there and back gave no other wording that keeps every column."
        )
    return chances.most_common(1)[0][0]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _with_columns(text: str, codes: Mapping[str, str]) -> str:
    return re.sub(r"X\d{3}", lambda code: f"{{{codes.get(code[0], '?')}}}", text)


def _keeps(template: str, columns: Sequence[str]) -> bool:
    try:
        check_template(template, columns)
    except InputError:
        return False
    return len(PLACEHOLDER.findall(template)) == len(columns)


def _translate(way: str, text: str, name: str, progress: Progress) -> list[tuple[str, float]]:
    tokenizer, model = load(name, "AutoModelForSeq2SeqLM", progress)
    inputs = tokenizer(f"translate {way}: {text}", return_tensors="pt").to(model.device)
    beams = model.generate(
        **inputs,
        num_beams=BEAMS,
        num_return_sequences=BEAMS,
        max_new_tokens=2 * inputs["input_ids"].shape[1],
        output_scores=True,
        return_dict_in_generate=True,
    )
    texts = tokenizer.batch_decode(beams.sequences, skip_special_tokens=True)
    return list(zip(texts, map(math.exp, beams.sequences_scores.tolist()), strict=True))
