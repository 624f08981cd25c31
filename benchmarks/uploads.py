"""Simulated files of the shapes that analysts upload."""

from collections.abc import Sequence

import numpy as np
import polars as pl

_ANSWERS = ("never", "rarely", "sometimes", "often", "always", "prefer not to say")
CHINESE_ANSWERS = ("从不", "很少", "有时", "经常", "总是", "不想回答")


def orders(
    rows: int, seed: int = 0, regions: tuple[str, ...] = ("north", "south", "east", "west")
) -> pl.DataFrame:
    """An identifier, a date, five label columns and five number columns with blanks: about 90 bytes a row."""
    rng = np.random.default_rng(seed)
    region, plan = rng.integers(len(regions), size=rows), rng.choice(3, rows, p=[0.6, 0.3, 0.1])
    age = rng.integers(18, 85, rows)
    income = np.exp(rng.normal(10 + 0.01 * age + 0.2 * plan, 0.5)).round(2)
    returned = rng.logistic(size=rows) < -1 + 0.5 * plan - 0.01 * age + 0.3 * (region == 0)
    return pl.DataFrame(
        {
            "order_id": "ORD-" + pl.Series(rng.permutation(rows) + 10**7).cast(pl.String),
            "date": np.datetime64("2022-01-01") + rng.integers(1_000, size=rows).astype("timedelta64[D]"),
            "region": pl.Series(regions).gather(region),
            "plan": pl.Series(["basic", "standard", "premium"]).gather(plan),
            "channel": pl.Series(["web", "store", "phone", "partner"]).gather(rng.integers(4, size=rows)),
            "product": "product " + pl.Series(rng.zipf(1.5, rows) % 200).cast(pl.String),
            "age": age,
            "income": pl.Series(np.where(rng.random(rows) < 0.05, np.nan, income), nan_to_null=True),
            "items": 1 + rng.poisson(2 + plan),
            "amount": (income / 500 * rng.gamma(3, 0.4, rows)).round(2),
            "minutes": rng.exponential(12, rows).round(1),
            "returned": pl.Series(["no", "yes"]).gather(returned.astype(int)),
        }
    )


def wide(rows: int = 10_000, columns: int = 500) -> pl.DataFrame:
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 10))[:, rng.integers(10, size=columns)]
    answers = pl.Series(["low", "medium", "high"])
    return pl.DataFrame(
        {
            f"q{place}": score.round(2) if place % 2 else answers.gather(np.digitize(score, [-0.6, 0.6]))
            for place, score in enumerate(scores.T)
        }
    )


def many_levels(rows: int = 300_000) -> pl.DataFrame:
    towns = "town " + pl.Series(np.random.default_rng(2).permutation(rows) % 50_000).cast(pl.String)
    return orders(rows, 2).with_columns(region=towns).drop("order_id", "date")


def chinese(rows: int = 100_000) -> pl.DataFrame:
    table = orders(rows, 3, ("华北", "华南", "华东", "西南")).with_columns(
        pl.col("returned").replace({"yes": "是", "no": "否"})
    )
    return table.rename({"region": "地区", "returned": "退货", "age": "年龄", "income": "收入"})


def survey(rows: int = 1_000_000, spellings: Sequence[str] = _ANSWERS) -> pl.DataFrame:
    rng, answers = np.random.default_rng(0), pl.Series(spellings)
    questions = {f"question {number}": answers.gather(rng.integers(6, size=rows)) for number in range(11)}
    return pl.DataFrame({"age": rng.integers(18, 90, rows), **questions})


def measurements(rows: int = 1_700_000) -> pl.DataFrame:
    """Numbers that nearly all differ, which must be sorted before they can be binned."""
    rng = np.random.default_rng(0)
    readings = {f"reading {number}": rng.normal(size=rows).round(6) for number in range(5)}
    labels = {"side": rng.choice(["north", "south"], rows), "passed": rng.choice(["yes", "no"], rows)}
    return pl.DataFrame({"age": rng.integers(18, 90, rows), **readings, **labels})


def ratings(rows: int = 1_270_000) -> pl.DataFrame:
    """Forty answers from 1 to 5, some of them left blank."""
    rng, scale = np.random.default_rng(0), pl.Series([1, 2, 3, 4, 5, None])
    shares = [0.07, 0.15, 0.25, 0.3, 0.2, 0.03]
    return pl.DataFrame(
        {f"item {number}": scale.gather(rng.choice(6, rows, p=shares)) for number in range(40)}
    )


def amounts(rows: int, decimals: int, typical: float) -> pl.DataFrame:
    """Ten skewed columns, from `typical` in size to a thousand times that."""
    rng = np.random.default_rng(0)
    drawn = (typical * 10 ** (place / 3) * rng.lognormal(size=rows) for place in range(10))
    table = pl.DataFrame({f"amount {place}": values.round(decimals) for place, values in enumerate(drawn)})
    return table if decimals else table.cast(pl.Int64)


def of_size(megabytes: int, seed: int = 0, **options: tuple[str, ...]) -> pl.DataFrame:
    bytes_a_row = len(orders(10_000, seed, **options).write_csv()) / 10_000
    return orders(int(megabytes * 1e6 / bytes_a_row), seed, **options)
