"""Each benchmark as lines of a script and its arguments. FOLDER/*/ is every folder in it."""

# Folders of records.csv and clusters.csv, and what is generated if none is given.
TABLES = {
    "people": ("people", 100_000),
    "million": ("people", 1_000_000),
    "products": ("products", 200_000),
}
ON_SERVERS = {"live.stewards", "live.two_workers"}  # PostgreSQL and Redis

# Relatives are left out together.
LEAVE_OUT = """prior {sets} --out {priors}/all.json --leave-out
    dblp-acm,rel-text,semi-homo,febrl3 abt-buy,historical-50k,semi-rel
    amazon-google,fake-1000,geo-heter walmart-amazon,chicago-sites,semi-heter
    wdc-products,semi-text-w,itunes-amazon,rel-heter"""


def _on_sets(script: str, names: str) -> str:
    return " ".join([script, *("{sets}/" + name for name in names.split()), "--priors {priors}"])


_EXPORTS = "{schemas}/dev.jsonl {schemas}/targets.json"
_WHOLE = "febrl3 fake-1000 chicago-sites dblp-acm abt-buy amazon-google walmart-amazon rel-heter"
_PAIRS = "semi-heter geo-heter semi-homo semi-rel wdc-products itunes-amazon rel-text"
_SHORT = " --option taught_pairs=false --option training_tokens=100000"
_ABLATIONS = ("soft_tokens=0", "orthogonal_weight=0", "natural_language=false")

ACCURACY = {
    "matching": [
        _on_sets("accuracy", f"{_WHOLE} historical-50k {_PAIRS}")
        + " --plot docs/images/answers.svg"
    ],
    "mapping": [
        f"mapping.columns {_EXPORTS}",
        f"mapping.corrections {_EXPORTS}",
        f"mapping.ablation {_EXPORTS} google/flan-t5-small google/flan-t5-large",
        "mapping.categories",
        "mapping.onto {schemas}/dev.jsonl {schemas}/pairs/*/",
    ],
    "quality": [_on_sets("quality", _WHOLE)],
    "routing": [_on_sets("routing", "amazon-google abt-buy walmart-amazon")],
    "neural": [_on_sets("softtoken", f"amazon-google walmart-amazon rel-heter {_PAIRS}")],
    "neural-parts": [
        _on_sets("softtoken_speed", "amazon-google") + _SHORT,
        *(_on_sets("softtoken", "amazon-google") + f"{_SHORT} --option {o}" for o in _ABLATIONS),
    ],
    "scale-answers": ["scale {people} {million} --answers 100", "accuracy {million}"],
}
TIMINGS = {
    "features": ["live.features {people} --rows 1000", "live.features {people}"],
    "pages": ["live.pages --rows 1000 --rounds 10 --no-training", "live.pages"],
    "scale": ["scale {people} {million} {products}"],
    "million": ["live.upload_to_question {million}/records.csv"],
    "mapping-speed": ["mapping.speed {schemas}/dev.jsonl"],
    "reading": ["reading {people}/records.csv"],
    "more-rows": ["live.more_rows {people}/records.csv"],
    "stewards": ["live.stewards"],
    "two-workers": ["live.two_workers {people}/records.csv"],
}
