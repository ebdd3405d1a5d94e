"""Two groups, with and without an intercept."""

from workbooks.lessons.book import book, on_data_sheet
from workbooks.lessons.step import Plot, step
from xlinest.examples import CellCall
from xlinest.reports.sheet import Sheet


def sheets() -> list[Sheet]:
    cars = on_data_sheet("mtcars")
    means, difference, weighed = "mpg ~ factor(am) - 1", "mpg ~ factor(am)", "mpg ~ factor(am) + wt"
    steps = [
        step(
            "Means",
            "Without an intercept: the two means",
            "factor() says that am holds codes, and - 1 removes the intercept. The coefficients are then "
            "the means: 17.15 miles per gallon for automatics and 24.39 for manuals. Their p-values only "
            "say that cars go some distance on a gallon.",
            CellCall("LM_COEF", cars, means),
            Plot(cars, means),
        ),
        step(
            "Difference",
            "With an intercept: their difference",
            "Now the intercept is the automatics' mean, and the second coefficient is how much further "
            "manuals go: 7.24 miles. Its p, 0.0003, is that of the two-sample t-test with equal variances. "
            "The fitted values and the residuals are the same as before.",
            CellCall("LM_COEF", cars, difference),
            Plot(cars, difference, ["histogram"]),
        ),
        step(
            "R-squared",
            "Two R-squareds for one fit",
            "The transmission accounts for 36% of the variation in mpg, however the model is written:",
            CellCall("LM_VALUE", cars, difference, "R-squared"),
            CellCall("LM_VALUE", cars, means, "R-squared"),
            "Without an intercept, LINEST and R print 95%. They then measure variation about 0 and not "
            "about the mean, so the model gets credit for knowing that mpg is not 0. xlinest has that "
            "figure under its own name:",
            CellCall("LM_VALUE", cars, means, "Uncentered R-squared"),
        ),
        step(
            "Weight",
            "Is it the transmission?",
            "The manuals in this test are the lighter cars. At the same weight the difference of 7.24 is "
            "gone: -0.02, with a confidence interval of about 3 either way. "
            "Each 1,000 pounds costs 5.35 miles per gallon.",
            CellCall("LM_COEF", cars, weighed),
            Plot(cars, weighed),
        ),
    ]
    about = (
        "Do cars with a manual transmission go further on a gallon? In the data, mpg is miles per gallon, "
        "am is 0 for automatic and 1 for manual, and wt is the weight in thousands of pounds."
    )
    credit = "Motor Trend (1974), in Henderson and Velleman (1981), through R's mtcars."
    return book("Cars: comparing two groups", about, credit, cars, steps)
