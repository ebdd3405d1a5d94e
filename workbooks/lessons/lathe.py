"""Ways to code one factor, and a test of parallel lines."""

from workbooks.lessons.book import book, on_data_sheet
from workbooks.lessons.step import Plot, step
from xlinest.examples import CellCall
from xlinest.reports.sheet import Sheet


def sheets() -> list[Sheet]:
    runs = on_data_sheet("metal")
    parallel, separate = "rate ~ setting + hardness", "rate ~ setting * hardness"
    steps = [
        step(
            "Baseline",
            "Differences from a baseline",
            "The settings sort as fast, medium, slow, so fast is the baseline. At the same hardness the "
            "rate is 9.45 lower on medium and 19.01 lower on slow. On every setting it rises by 0.934 for "
            "each unit of hardness.",
            CellCall("LM_COEF", runs, parallel),
            Plot(runs, parallel),
        ),
        step(
            "Deviations",
            "The same lines, coded about their mean",
            "The model is three parallel lines, with these intercepts:",
            CellCall("LM_LINES", runs, parallel, "hardness"),
            "With coding=deviation the intercept is the mean of those three, -31.66, and each setting shows "
            "how far its line lies from there. Medium is almost exactly in the middle. The fit has not "
            "changed.",
            CellCall("LM_COEF", runs, parallel, "coding=deviation"),
        ),
        step(
            "Number or factor",
            "The setting as revolutions per minute",
            "The rpm column holds the settings as 1000, 1200 and 1400. As a number it gets one slope, so "
            "both steps of 200 must have the same effect, 9.50.",
            CellCall("LM_COEF", runs, "rate ~ rpm + hardness"),
            "factor() frees the steps. They come out at 9.56 and 9.45, so the number loses next to nothing.",
            CellCall("LM_COEF", runs, "rate ~ factor(rpm) + hardness"),
            "With the levels in the other order, this is the model of the Baseline sheet again.",
            CellCall("LM_COEF", runs, "rate ~ factor(rpm, levels=(1400, 1200, 1000)) + hardness"),
        ),
        step(
            "Parallel",
            "Are the lines parallel?",
            "With * each setting gets its own slope. That lowers the residual sum of squares from 95.5 to "
            "78.8, no more than two extra coefficients would by chance (p = 0.42). The data gives no reason "
            "to go beyond parallel lines.",
            CellCall("LM_COMPARE", runs, f"{parallel}; {separate}"),
            Plot(runs, separate),
        ),
    ]
    about = (
        "How fast a lathe removes metal depends on the metal's hardness and on the speed setting. One model "
        "of that can be written in several ways, which change the coefficients and not the fit."
    )
    return book(
        "The lathe: three ways to code a factor", about, "STATS 330, University of Auckland.", runs, steps
    )
