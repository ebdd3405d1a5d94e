"""What `every_function` times. R's code starts from a data frame, and includes the fit as ours does."""

from functools import partial

from benchmarks import shapes
from benchmarks.case import ALL, LARGE, Case, CasePart

TERMS = "ln(price) * region + product + age"
MODEL, ADDITIVE = f"sales ~ {TERMS} + member", "sales ~ ln(price) + region + product + age + member"
_Y, _X, _PRICE, _REGION = CasePart(0, 1), CasePart(1, 5), CasePart(1, 2), CasePart(2, 3)
_LOGISTIC = {"family": "logistic"}


def _in_r(model: str) -> str:
    return model.replace("ln(", "log(")


def _of_model(function, arguments, package, code, model=MODEL, label="", shape=shapes.orders, **options):
    """Make a function of data and a model. In R's code, `f` is the formula and `m` its least-squares fit."""
    code = f"f <- {_in_r(model)}; delayedAssign('m', lm(f, d)); {code}"
    return Case(function, (ALL, model, *arguments), {package: code}, options, label, shape)


def _like_linest(function: str, arguments: tuple, code: str) -> Case:
    return Case(function, (_Y, _X, *arguments), {"stats": code.format("price + region + product + member")})


_SEVERAL = ["sales ~ ln(price) + age", ADDITIVE, MODEL]
_FIT_SEVERAL = f"fits <- lapply(c({_in_r(', '.join(_SEVERAL))}), lm, d)"
_MEANS = "emmeans::emmeans(m, {}, weights = 'proportional')".format
_CHECKS = (
    "car::outlierTest(m); cooks.distance(m); lmtest::bptest(m); lmtest::resettest(m); lmtest::dwtest(m); "
    "shapiro.test(head(resid(m), 5000))"
)
_PREDICT = (
    "p <- predict(m, d, se.fit = TRUE, interval = 'prediction'); "
    "p$fit[, 1] + outer(p$se.fit, qt(c(0.025, 0.975), p$df))"
)
_VALIDATE = (
    "y <- m$model[[1]]; for (e in list(rstandard(m, type = 'predictive'), y - (sum(y) - y) / (nobs(m) - 1))) "
    "c(sqrt(mean(e^2)), mean(abs(e)), mean(abs(e / y)))"
)
_EFFECTS = (
    "emmeans::emtrends(m, ~ 1, 'price'); emmeans::emtrends(m, ~ 1, 'age'); "
    f"for (g in c('region', 'product', 'member')) summary(emmeans::contrast({_MEANS('g')}, 'trt.vs.ctrl'), "
    "adjust = 'none')"
)
_INFLUENCE = (
    "i <- lm.influence(m, FALSE); t <- rstudent(m, i); data.frame(fitted(m), resid(m), rstandard(m, i), t, "
    "i$hat, cooks.distance(m, i), pmin(1, 2 * nobs(m) * pt(-abs(t), m$df.residual - 1)), row.names = NULL)"
)
_CLASSIFY = "g <- glm(f, binomial, d); table(g$y, fitted(g) > 0.5); pROC::auc(g$y, fitted(g))"

PLAIN = [
    _like_linest("XLINEST", (True, True), "summary(lm(sales ~ {}, d))"),
    _like_linest("XTREND", (), "fitted(lm(sales ~ {}, d))"),
    _like_linest("XLOGEST", (True, True), "summary(lm(log(sales) ~ {}, d))"),
    _like_linest("XGROWTH", (), "exp(fitted(lm(log(sales) ~ {}, d)))"),
    Case("LM_DUMMIES", (_REGION,), {"stats": "model.matrix(~ 0 + region, d)"}),
    Case("LM_INTERACT", (_PRICE, _REGION), {"stats": "model.matrix(~ 0 + price:region, d)"}),
    Case("LM_STACK", (CasePart(0, 2),), {"utils": "stack(d[1:2])"}),
    Case("LM_CORREL", (ALL,), {"stats": "cor(Filter(is.numeric, d), use = 'pairwise')"}),
    _of_model("LM_COEF", (), "stats", "coef(summary(m)); confint(m)"),
    _of_model("LM_SUMMARY", (), "car", "summary(m); car::Anova(m)"),
    _of_model("LM_STATS", (), "stats", "summary(m); AIC(m); BIC(m)"),
    _of_model("LM_VALUE", ("R-squared",), "stats", "summary(m)$r.squared"),
    _of_model("LM_ANOVA", (), "car", "car::Anova(m)"),
    Case("LM_COMPARE", (ALL, "; ".join(_SEVERAL)), {"stats": f"{_FIT_SEVERAL}; do.call(anova, fits)"}),
    Case("LM_TABLE", (ALL, "; ".join(_SEVERAL)), {"stats": f"{_FIT_SEVERAL}; lapply(fits, summary)"}),
    _of_model("LM_MATRIX", (), "stats", "model.matrix(f, d)", "sales ~ price + region + member"),
    _of_model("LM_PREDICT", (ALL,), "stats", _PREDICT),
    _of_model("LM_RESIDUALS", (), "stats", _INFLUENCE),
    _of_model(
        "LM_LINES",
        ("price",),
        "emmeans",
        "summary(emmeans::emtrends(m, 'region', 'price'))",
        MODEL.replace("ln(price)", "price"),
    ),
    _of_model("LM_MEANS", ("product",), "emmeans", f"summary({_MEANS(repr('product'))})"),
    _of_model(
        "LM_PAIRS", ("product",), "emmeans", f"summary(pairs({_MEANS(repr('product'))}), infer = TRUE)"
    ),
    _of_model("LM_TEST", ("age = 0.3",), "car", "car::linearHypothesis(m, 'age = 0.3')"),
    _of_model("LM_VIF", (), "car", "car::vif(m)"),
    _of_model("LM_VCOV", (), "stats", "vcov(m)"),
    _of_model("LM_STEP", (), "stats", "step(m, trace = 0)"),
    _of_model("LM_CHECK", (), "car, lmtest", _CHECKS),
    _of_model("LM_EXPLAIN", (), "car", "summary(m); car::Anova(m)"),
    _of_model("LM_FORMULA", (), "stats", "paste(coef(m), names(coef(m)), collapse = ' + ')"),
    _of_model("LM_DRIVERS", (), "stats", "all_subsets(f)", ADDITIVE),
    _of_model(
        "LM_EACH",
        ("product",),
        "nlme",
        "summary(nlme::lmList(sales ~ log(price) + age | product, d, na.action = na.omit, pool = FALSE))",
        "sales ~ ln(price) + age",
    ),
    _of_model("LM_EFFECTS", (), "emmeans", _EFFECTS),
    _of_model("LM_CLASSIFY", (), "pROC", _CLASSIFY, f"member ~ {TERMS}", **_LOGISTIC),
    _of_model(
        "LM_INVERSE",
        (CasePart(0, 1, 11),),
        "car",
        "for (y in d$sales[1:10]) car::deltaMethod(m, '(y - Intercept) / price', constants = list(y = y))",
        "sales ~ price",
    ),
    _of_model(
        "LM_PLOT", ("residuals",), "stats", "cbind(fitted(m), resid(m))[head(sample(nobs(m)), 1000), ]"
    ),
    _of_model(
        "LM_FORECAST",
        (12,),
        "stats",
        "predict(arima(d$sales, c(1, 0, 0), xreg = d$t, method = 'ML'), 12, nrow(d) + 1:12)",
        "sales ~ t",
        time="t",
    ),
    _of_model("LM_VALIDATE", (), "stats", _VALIDATE),
]
"""One case for each function, all on the same data."""


def _fixest(model: str, call: str = "feols", more: str = "vcov = 'iid'") -> dict[str, str]:
    return {"fixest": f"fixest::coeftable(fixest::{call}({_in_r(model)}, d, {more}, notes = FALSE))"}


def _errors(label: str, code: str, **options: str) -> Case:
    code = f"lmtest::coeftest(m, sandwich::{code})"
    return _of_model("LM_COEF", (), "sandwich", code, ADDITIVE, label, shapes.outcomes, **options)


def _family(family: str, response: str, in_r: str | None) -> Case:
    model = f"{response} ~ {TERMS}"
    fit = f"glm({_in_r(model)}, {in_r}, d)" if in_r else f"MASS::glm.nb({_in_r(model)}, d)"
    peers = {"stats" if in_r else "MASS": f"summary({fit})"}
    if family in ("logistic", "poisson"):
        absorbing = f"{response} ~ ln(price) * region + age | product".replace("member", "I(member == 'yes')")
        peers |= _fixest(absorbing, "feglm", f"{in_r}(), vcov = 'iid'")
    sizes = (300, LARGE if in_r else 20_000)
    return Case("LM_COEF", (ALL, model), peers, {"family": family}, family, shapes.outcomes, sizes)


_CROSSED = {
    levels: partial(shapes.crossed, first=levels[0], second=levels[1])
    for levels in ((500, 300), (5_000, 1_500), (5_000, 3_000), (5_000, 50))
}
_NUMBERS = "x1 + x2 + x3"


def _mixed(random: str) -> Case:
    model = f"y ~ {_NUMBERS} + {random}"
    peers = {"lme4": f"coef(summary(lme4::lmer({model}, d)))"}
    return Case("LM_COEF", (ALL, model), peers, {}, random.replace("|", r"\|"), _CROSSED[5_000, 50])


def _two_factors(levels: tuple[int, int], terms: str, family: str = "") -> Case:
    response, call = ("count", "fepois") if family else ("y", "feols")
    return Case(
        "LM_COEF",
        (ALL, f"{response} ~ {_NUMBERS} + {terms}"),
        _fixest(f"{response} ~ {_NUMBERS} | a + b", call),
        {"family": family} if family else {},
        f"{terms}, {levels[0]:,} by {levels[1]:,} levels {family}".strip(),
        _CROSSED[levels],
        (None, LARGE),
    )


def _absorbed(label: str, factors: str, **options: str) -> Case:
    errors = f"cluster = ~ {options['cluster']}" if options else "vcov = 'iid'"
    peers = _fixest(f"y ~ x1 + x2 | {factors.replace(',', ' +')}", more=errors)
    arguments = ALL, f"y ~ x1 + x2 + absorb({factors})"
    return Case("LM_COEF", arguments, peers, options, f"absorb(), {label}", shapes.panel, (None, LARGE))


_BY_SHOP = "sales ~ ln(price) + age"
_DUNNETT = "list(summary(h <- multcomp::glht(m, multcomp::mcp(region = 'Dunnett'))), confint(h))"

FURTHER = [
    _errors("HC3", "vcovHC(m, 'HC3')", se="HC3"),
    _errors("clusters", "vcovCL(m, ~ shop, type = 'HC1')", cluster="shop"),
    _errors("two-way clusters", "vcovCL(m, ~ shop + week, type = 'HC1')", cluster="shop, week"),
    _errors(
        "Newey-West",
        "NeweyWest(m, floor(4 * (nrow(d) / 100)^(2 / 9)), prewhite = FALSE, adjust = TRUE)",
        se="HAC",
        time="t",
    ),
    _family("logistic", "member", "binomial"),
    _family("poisson", "visits", "poisson"),
    _family("gamma", "cost", "Gamma('log')"),
    _family("negbin", "claims", None),
    Case(
        "LM_ANOVA",
        (ALL, f"member ~ {TERMS}"),
        {"car": f"car::Anova(glm(member ~ {_in_r(TERMS)}, binomial, d))"},
        _LOGISTIC,
        "logistic",
        sizes=(300, 20_000),
    ),
    *map(_mixed, ("(1 | a)", "(1 | c/a)", "(1 | a) + (1 | b)")),
    _of_model("LM_PAIRS", ("region", "dunnett"), "multcomp", _DUNNETT, ADDITIVE, "Dunnett"),
    _two_factors((500, 300), "a + b"),
    *(
        _two_factors(levels, "absorb(a, b)", family)
        for family in ("", "poisson")
        for levels in list(_CROSSED)[:3]
    ),
    _absorbed("workers who seldom change firms", "worker, firm"),
    _absorbed("a panel with clustered errors", "worker, year", cluster="worker"),
    _absorbed("levels of very unequal size", "customer, item"),
    _absorbed("three factors", "customer, item, year"),
    _absorbed("three large factors", "customer, item, firm"),
    Case(
        "LM_EACH",
        (ALL, _BY_SHOP, "shop"),
        _fixest(_BY_SHOP, more="vcov = 'iid', split = ~ shop"),
        label="500 groups",
        shape=shapes.outcomes,
        sizes=(None, LARGE),
    ),
    Case(
        "LM_DRIVERS",
        (ALL, "y ~ ."),
        {"stats": "all_subsets(y ~ .)"},
        label="15 terms",
        shape=partial(shapes.numeric, count=15),
        sizes=(300, 10_000),
    ),
    Case(
        "LM_FORECAST",
        (ALL, "y ~ t + (1 | store)", 6),
        {"nlme": "predict(nlme::lme(y ~ t, d, ~ 1 | store, nlme::corAR1(0, ~ t | store), method = 'ML'))"},
        {"time": "t", "panel": "store"},
        "200 series with random intercepts",
        shapes.series,
        (None, 7_200),
    ),
    # R's `step` takes many minutes on this.
    Case("LM_STEP", (ALL, "y ~ ."), {}, {}, "200 columns", partial(shapes.wide, count=199), (None, 10_000)),
]
"""The other kinds of model and of standard error, and the shapes that have goals of their own."""

CASES = PLAIN + FURTHER

WIDE_TABLES = {
    "coef": (),
    "summary": (),
    "stats": (),
    "anova": (),
    "residuals": (),
    "lines": ("x1",),
    "means": ("g",),
    "pairs": ("g",),
    "test": ("x1 = x2",),
    "vif": (),
    "vcov": (),
    "matrix": (),
    "check": (),
    "explain": (),
    "effects": (),
    "plot": ("residuals",),
}
"""The methods of `Fit` that are timed on wide data, with their arguments."""
