"""From IF dummies and LINEST to one formula."""

from workbooks.lessons.book import book, on_data_sheet
from workbooks.lessons.by_hand import twice
from workbooks.lessons.step import Plot, step
from xlinest.examples import CellCall
from xlinest.reports.sheet import Sheet

PLANS = on_data_sheet("internet", rows=24)
CREDIT = "A. Aravena (2020), the plans with a speed of 8 or more."
_LIMITS = ["100GB", "200GB", "300GB", "Limitsiz"]


def sheets() -> list[Sheet]:
    logs = "ln(price) ~ ln(speed) + limit"
    steps = [
        twice(
            "Model 0",
            "Speed alone explains almost nothing",
            PLANS,
            "price ~ speed",
            [],
            False,
            "One line through all the plans rises by 0.31 for each unit of speed, but its confidence "
            "interval includes 0 and R-squared is only 0.026.",
            "The chart shows why: plans of one speed differ far more by their data limit. That column is "
            "text, which LINEST cannot use.",
        ),
        twice(
            "Model 1",
            "A dummy for each limit but the first",
            PLANS,
            "price ~ limit",
            _LIMITS[1:],
            False,
            "A dummy is 1 where a plan has that limit and 0 elsewhere; click one to see its IF. The limit "
            "without a dummy, 100GB, is the baseline.",
            "The intercept, 141.67, is the mean price of 100GB plans, and the others are differences from "
            "it. R-squared rises to 0.919.",
            "LINEST lists them last to first and has no p-values. On the right, the first difference, "
            "21.67, has p = 0.051.",
        ),
        twice(
            "Model 2",
            "All four dummies and no intercept",
            PLANS,
            "price ~ limit + 0",
            _LIMITS,
            False,
            "With + 0 in the model, or FALSE in LINEST, each coefficient is simply the mean price of its "
            "group.",
            "The fitted prices are those of model 1, and so is the residual error, 18.09. LINEST's R-squared "
            "jumps to 0.994 only because it now measures variation about 0.",
        ),
        twice(
            "Model 3",
            "Speed and limit: parallel lines",
            PLANS,
            "price ~ speed + limit + 0",
            _LIMITS,
            False,
            "Each limit has its own intercept, and all share one slope. Among plans of one limit, a unit of "
            "speed adds 0.42, with a confidence interval from 0.26 to 0.59.",
            "So speed does matter, which model 0 could not see. The residual error falls to 11.76, but the "
            "unlimited plans rise faster than their line.",
        ),
        twice(
            "Model 4",
            "An interaction: a slope for each limit",
            PLANS,
            "price ~ speed:limit + limit + 0",
            _LIMITS,
            True,
            "By hand this takes four more columns, each dummy times speed. In the model it takes the term "
            "speed:limit.",
            "A unit of speed adds 0.20 to 0.27 under a limit, and 0.91 without one. The residual error "
            "halves again, to 5.93.",
        ),
        step(
            "Compare",
            "Which model to keep",
            "Each model is tested against the one above it. Adding speed to the limit, and then a slope for "
            "each limit, both lower the residual sum of squares (RSS) by far more than chance would. The "
            "last model also has the lowest AIC.",
            CellCall("LM_COMPARE", PLANS, "price ~ limit; price ~ speed + limit; price ~ speed * limit"),
            "These are models 1, 3 and 4. With or without an intercept they fit the same prices, and give "
            "the same lines:",
            CellCall("LM_LINES", PLANS, "price ~ speed * limit", "speed"),
        ),
        step(
            "Logs",
            "Effects in percent",
            "With the logarithm of price as the response, effects multiply. Doubling the speed multiplies "
            "the price by 2^0.0767 = 1.055. At the same speed an unlimited plan costs EXP(0.688) = 1.99 "
            "times as much as one of 100GB.",
            CellCall("LM_COEF", PLANS, logs),
            Plot(PLANS, logs, options="scale=original"),
        ),
        step(
            "In words",
            "The same model in sentences",
            "LM_EXPLAIN does the arithmetic of the last sheet for you.",
            CellCall("LM_EXPLAIN", PLANS, logs),
        ),
    ]
    about = (
        "What does an internet plan cost, given its speed and its data limit? Limitsiz means unlimited. Five "
        "models answer better and better. Each is built twice: by hand, with IF dummies and LINEST, and with "
        "one xlinest formula."
    )
    return book("Internet plans: from IF dummies to one formula", about, CREDIT, PLANS, steps)
