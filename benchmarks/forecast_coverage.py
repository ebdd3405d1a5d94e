"""How often LM_FORECAST's 95% intervals hold the true value, on simulated monthly series.

python -m benchmarks.forecast_coverage [series for each cell]

Each series has a trend, a season and AR(1) errors, and is forecast 12 months ahead.
"""

import sys

import numpy as np

import xlinest

AHEAD = 12
MODEL = "y ~ date + month(date)"
LENGTHS = (60, 100, 200)
CORRELATIONS = (0.0, 0.3, 0.6, 0.8)


def simulated(random: np.random.Generator, length: int, rho: float) -> np.ndarray:
    errors = random.standard_normal(length)
    errors[0] /= np.sqrt(1 - rho**2)
    for step in range(1, length):
        errors[step] += rho * errors[step - 1]
    months = np.arange(length)
    return 50 + 0.2 * months + 4 * np.sin(months * np.pi / 6) + errors


def coverage(length: int, rho: float, count: int, model: str = MODEL) -> np.ndarray:
    """Give the share of the series whose interval holds the true value, for each month ahead."""
    random = np.random.default_rng([length, round(100 * rho)])
    dates = (np.datetime64("2005-01") + np.arange(length).astype("timedelta64[M]")).astype("datetime64[D]")
    held = np.zeros(AHEAD)
    for _ in range(count):
        y = simulated(random, length + AHEAD, rho)
        table = xlinest.fit({"date": dates, "y": y[:length]}, model).forecast(AHEAD)
        held += (table["Prediction lower"] <= y[length:]) & (y[length:] <= table["Prediction upper"])
    return held / count


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 2_000
    print(f"{MODEL}, {count:,} series a cell: percent covered over all 12 months (1st month, 12th month)")
    print("months" + "".join(f"{f'rho {rho}':>20}" for rho in CORRELATIONS))
    for length in LENGTHS:
        shares = (100 * coverage(length, rho, count) for rho in CORRELATIONS)
        cells = (f"{share.mean():.1f} ({share[0]:.1f}, {share[-1]:.1f})" for share in shares)
        print(f"{length:>6}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
