"""What routing by uncertainty sends to an LLM, and how many of the model's errors it covers.

    python -m benchmarks.routing SET... [--priors FOLDER] [--sample N]

The sets need complete truth. The model is the fast one, after low_0.csv. An error is covered if
either of its records is routed. Tokens are estimated from lengths, unless --sample sends that many
requests of each kind to the server in MATCHDESK_LLM_URL and scales by the usage that it reports.
"""

from collections.abc import Sequence

import polars as pl

from benchmarks.entity_sets import EntitySet
from benchmarks.softtoken import Trial, arguments
from benchmarks.truth import labelled
from matching.augment.policy import Policy, best_candidates
from matching.augment.requests import Request, compare
from matching.augment.routing import CONFIDENCE_THRESHOLD, both_ways, doubtful_records, keys_of
from matching.augment.server import Server
from matching.pairs import PAIR


def by_equation_6(scored: pl.DataFrame, count: int) -> list[int]:
    """As many records, ranked by their most certain pair."""
    certainty = (pl.col("probability") - 0.5).abs().max()
    ranked = both_ways(scored).group_by("key").agg(certainty).sort("probability", "key")
    return ranked["key"].head(count).to_list()


def real_per_estimated(requests: Sequence[Request], count: int) -> float:
    if not count or (server := Server.from_environment()) is None:
        return 1
    sample = requests[:: max(len(requests) // count, 1)][:count]
    replies = [server.ask(request) for request in sample]
    print(f"  {sum(bool(reply.content) for reply in replies)} of {len(replies)} replies were valid")
    return sum(r.sent + r.received for r in replies) / sum(r.usual_tokens for r in sample)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--threshold", type=float, nargs="+", default=[CONFIDENCE_THRESHOLD])
    args = parser.parse_args()
    print(f"{'set':<16}threshold records  tokens  with training  covered  by equation 6")
    for folder in args.sets:
        cascade = Trial.prepare(folder, args.priors, args.on).cascade
        entity, fetch = EntitySet.read(folder).entities(), cascade.records.fetch
        assert entity is not None, f"{folder} has no complete truth"
        policy = Policy({source.name: source.frame.columns for source in cascade.records.sources})
        pairs = best_candidates(cascade.scored)
        scored = cascade.scored.join(pairs, on=PAIR).join(cascade.answers, on=PAIR, how="anti")
        wrong = (pl.col("probability") >= 0.5) != (pl.col("label") == 1)
        errors = labelled(scored, entity).filter(wrong)

        cells = {key: row for key, (_, row) in fetch(keys_of(pairs)).items()}
        comparisons = [compare(cells[left], cells[right]) for left, right in pairs.iter_rows()]
        every_pair = sum(request.usual_tokens for request in comparisons)
        every_pair *= real_per_estimated(comparisons, args.sample)
        for threshold in args.threshold:
            routed = doubtful_records(scored, threshold, len(cascade.records))
            requests = policy.requests(fetch, routed, scored)
            answered = list(set(keys_of(cascade.answers)) - set(routed))
            scale = real_per_estimated(requests, args.sample) / every_pair
            share, more = (
                scale * sum(request.usual_tokens for request in some)
                for some in (requests, policy.requests(fetch, answered, cascade.scored))
            )
            ours, theirs = (
                errors.select(pl.any_horizontal(pl.col(PAIR).is_in(keys)).mean()).item()
                for keys in (routed, by_equation_6(scored, len(routed)))
            )
            print(
                f"{folder.name:<16}{threshold:9.2f}{len(routed):8}{share:8.1%}"
                f"{share + more:15.1%}{ours:9.0%}{theirs:15.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
