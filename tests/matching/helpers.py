"""Small tables and a steward who knows the truth."""

import numpy as np
import polars as pl

from matching import Source


def source(frame, name="people", start=0):
    return Source(name, frame, np.arange(start, start + frame.height))


def decided(*answers):
    schema = {"left": pl.Int64, "right": pl.Int64, "label": pl.Int8}
    return pl.DataFrame(list(answers), schema, orient="row")


def truthful(pairs, entity):
    same = entity[pairs["left"]] == entity[pairs["right"]]
    return pairs.select("left", "right", label=same.cast(pl.Int8))


def pairwise_f1(found, true):
    def pairs(*groups):
        sizes = np.unique(np.column_stack(groups), axis=0, return_counts=True)[1]
        return (sizes * (sizes - 1)).sum()

    return 2 * pairs(found, true) / (pairs(found) + pairs(true))
