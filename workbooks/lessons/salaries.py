"""A pay gap before and after adjusting, with two factors and their interaction."""

from workbooks.lessons.book import book, on_data_sheet
from workbooks.lessons.step import Plot, step
from xlinest.examples import CellCall
from xlinest.reports.sheet import Sheet

_RANK = "factor(rank, base='AsstProf')"


def sheets() -> list[Sheet]:
    staff = on_data_sheet("salaries")
    crossed, by_sex = f"salary ~ {_RANK} * discipline", f"salary ~ {_RANK} * sex"
    adjusted = "salary ~ sex + discipline + rank"

    steps = [
        step(
            "Raw gap",
            "The raw gap",
            "The 358 men earn $14,088 more on average than the 39 women, which is more than chance would "
            "give. The figure does not say why.",
            CellCall("LM_MEANS", staff, "salary ~ sex", "sex"),
            CellCall("LM_PAIRS", staff, "salary ~ sex", "sex"),
            Plot(staff, "salary ~ sex"),
        ),
        step(
            "Two factors",
            "What else sets pay: rank and discipline",
            "Both factors matter. Their interaction asks whether the applied departments' lead changes with "
            "rank. With p = 0.64 there is no sign of that, and the two lines of the chart run nearly "
            "parallel. Making AsstProf the baseline puts the ranks in their order.",
            CellCall("LM_ANOVA", staff, crossed),
            Plot(staff, crossed, ["means: rank, discipline"]),
        ),
        step(
            "Adjusted gap",
            "The gap among like people",
            "Comparing within disciplines leaves the gap as it was.",
            CellCall("LM_PAIRS", staff, "salary ~ sex + discipline", "sex"),
            "Comparing within ranks too shrinks it to $4,492. Its confidence interval runs from "
            "$3,098 in favor of women to $12,081 in favor of men, so the data shows neither a gap nor its "
            "absence.",
            CellCall("LM_PAIRS", staff, adjusted, "sex"),
            "Higher salaries also scatter more. The logarithm and se=HC3 allow for that, and give the gap "
            "as a ratio: men earn 4.2% more, with an interval from 0.4% less to 9.0% more.",
            CellCall(
                "LM_PAIRS",
                staff,
                "ln(salary) ~ sex + discipline + rank",
                "sex",
                None,
                "scale=original; se=HC3",
            ),
        ),
        step(
            "By rank",
            "Where the raw gap comes from",
            "Men earn a little more in each rank. But see the Rows column: 248 of 358 men are full "
            "professors (69%), and 18 of 39 women (46%). Most of the raw gap lies in who holds which rank. "
            "Whether that comes from seniority or from unequal promotion is a question that adjusting for "
            "rank leaves out.",
            CellCall("LM_MEANS", staff, by_sex, "rank, sex"),
            Plot(staff, by_sex, ["means: rank, sex"]),
        ),
    ]
    about = (
        "Does a college pay women less than men? The data has its professors' nine-month salaries for "
        "2008-09, in dollars. The ranks are assistant, associate and full professor. Discipline A is the "
        "theoretical departments and B the applied ones."
    )
    credit = "Salaries, from R's carData package by Fox, Weisberg and Price (GPL 2 or later)."
    return book("Salaries: a pay gap, before and after adjusting", about, credit, staff, steps)
