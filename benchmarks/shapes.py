"""Seeded data for the benchmarks."""

import numpy as np
import pandas as pd

MONTHS = np.array(["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"])


def stores(rows: int, levels: int, seed: int = 0) -> dict[str, np.ndarray]:
    """Make y, three numeric columns, 12 months and some stores."""
    rng = np.random.default_rng(seed)
    x1, x2, x3 = rng.normal([[50], [0], [1000]], [[10], [1], [300]], (3, rows))
    month, store = rng.integers(0, 12, rows), rng.permutation(rows) % levels
    y = 3 + x1 * (1 + month / 20) - 2 * x2 + x3 / 100 + month + store % 7 + rng.normal(0, 5, rows)
    names = np.array([f"store {number:05}" for number in range(levels)])
    return {"y": y, "x1": x1, "x2": x2, "x3": x3, "month": MONTHS[month], "store": names[store]}


def numeric(rows: int, count: int, seed: int = 0) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, rows)) + rng.normal(size=rows) / 2
    return {"y": rng.normal(size=count) @ x + rng.normal(size=rows)} | {
        f"x{n + 1}": row for n, row in enumerate(x)
    }


def orders(rows: int) -> dict[str, np.ndarray]:
    """Data as it comes: rounded and skewed numbers, rare levels, gaps in `age`, and rows numbered by `t`."""
    rng = np.random.default_rng(2)
    price, age = rng.lognormal(3, 0.5, rows).round(2), rng.integers(18, 80, rows)
    region, member = rng.permutation(rows) % 7, rng.random(rows) < 0.1 + age / 150
    shares = 1 / np.arange(1, min(30, rows // 50) + 1)
    product = rng.choice(len(shares), rows, p=shares / shares.sum())
    mean = 300 - np.log(price) * (20 + region) + age / 3 + 8 * member + 5 * (product % 5)
    return {
        "sales": (mean + 12 * rng.standard_t(8, rows)).round(2),
        "price": price,
        "region": _labels("Region", region),
        "product": _labels("Item", product),
        "member": np.where(member, "yes", "no"),
        "age": np.where(rng.random(rows) < 0.02, np.nan, age),
        "t": np.arange(1.0, rows + 1),
    }


def outcomes(rows: int) -> dict[str, np.ndarray]:
    """Make `orders` with a response for each family, and with groups of rows."""
    rng, columns = np.random.default_rng(3), orders(rows)
    mean = np.exp((columns["sales"] - columns["sales"].mean()) / columns["sales"].std() / 2)
    return columns | {
        "visits": rng.poisson(2 * mean).astype(float),
        "claims": rng.poisson(mean * rng.gamma(2, 1, rows)).astype(float),
        "cost": 100 * mean * rng.gamma(3, 1 / 3, rows),
        "shop": _labels("Shop", rng.permutation(rows) % (rows // 200 + 3)),
        "week": _labels("Week", np.arange(rows) * 52 // rows),
    }


def crossed(rows: int, first: int, second: int) -> dict[str, np.ndarray]:
    """Make three numbers, and two crossed factors `a` and `b` of these many levels.

    `c` holds `a` in fives.
    """
    rng = np.random.default_rng(4)
    a, b = (rng.permutation(rows) % min(levels, rows // 10) for levels in (first, second))
    effects = sum(rng.normal(0, 0.4, codes.max() + 1)[codes] for codes in (a, b, a // 5))
    x = rng.normal(size=(3, rows)) + effects / 2
    mean = np.array([0.3, -0.2, 0.1]) @ x + effects
    responses = {"y": mean + rng.normal(size=rows), "count": rng.poisson(np.exp(1 + mean)).astype(float)}
    factors = {"a": _labels("a", a), "b": _labels("b", b), "c": _labels("c", a // 5)}
    return responses | {"x1": x[0], "x2": x[1], "x3": x[2]} | factors


def panel(rows: int) -> dict[str, np.ndarray]:
    """Make two numbers, workers who mostly stay with one firm for ten years, and customers and items.

    The customers and the items follow Zipf's law, so a few have many of the rows and most have few.
    """
    rng = np.random.default_rng(6)
    worker, year = np.divmod(np.arange(rows), 10)
    usual, other = rng.integers(rows // 100, size=(2, rows))
    codes = {"worker": worker, "year": year, "firm": np.where(rng.random(rows) < 0.03, other, usual[worker])}
    for name, levels in (("customer", rows // 12), ("item", rows // 100)):
        shares = 1 / np.arange(1, levels + 1)
        codes[name] = rng.choice(levels, rows, p=shares / shares.sum())
    effects = sum(rng.normal(0, 0.4, own.max() + 1)[own] for own in codes.values())
    x1, x2 = rng.normal(size=(2, rows)) + effects / 2
    numbers = {"y": x1 - x2 + effects + rng.normal(size=rows), "x1": x1, "x2": x2}
    return numbers | {name: _labels(name, own) for name, own in codes.items()}


def series(rows: int) -> dict[str, np.ndarray]:
    """Make 36 periods of each of some stores, with a common trend and errors that carry over."""
    rng = np.random.default_rng(7)
    store, t = np.divmod(np.arange(rows), 36)
    errors = np.convolve(rng.normal(size=rows), 0.5 ** np.arange(9), "same")
    y = rng.normal(0, 2, store.max() + 1)[store] + t / 10 + errors
    return {"y": y, "t": t + 1.0, "store": _labels("Store", store)}


def wide(rows: int, count: int) -> dict[str, np.ndarray]:
    """Make `count` numbers, of which a tenth matter, and a factor `g`."""
    rng = np.random.default_rng(5)
    x, g = rng.normal(size=(count, rows)), rng.integers(4, size=rows)
    y = x[::10].sum(axis=0) + g + rng.normal(0, 3, rows)
    return {"y": y, "g": _labels("g", g)} | {f"x{n + 1}": row for n, row in enumerate(x)}


def _labels(prefix: str, codes: np.ndarray) -> np.ndarray:
    return np.array([f"{prefix} {code}" for code in range(codes.max() + 1)])[codes]


def cells(columns: dict[str, np.ndarray]) -> list[list]:
    """Make rows under a header, as a host hands them over. Each cell is its own object, and NaN is blank."""
    lists = ([cell if cell == cell else None for cell in values.tolist()] for values in columns.values())
    return [list(columns), *map(list, zip(*lists, strict=True))]


def frame(columns: dict[str, np.ndarray]) -> pd.DataFrame:
    """Give the columns with their factors coded, as R has them."""
    texts = [name for name, values in columns.items() if values.dtype.kind == "U"]
    return pd.DataFrame(columns).astype(dict.fromkeys(texts, "category"))
