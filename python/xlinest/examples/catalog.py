"""The examples, at least one for each function. After a change, run: python -m docs.examples"""

from xlinest.examples.calls import CellCall, Typed, bundled, columns
from xlinest.examples.example import Example

PLANS = bundled("internet", rows=24)
NEW_PLANS = Typed.of(speed=[20, 75, 75], limit=["100GB", "200GB", "Limitsiz"])
_SPEED, _LIMIT, _PRICE = (columns(PLANS, place, place) for place in (2, 3, 4))
_X, _X_AND_Y = columns(PLANS, 2, 3), columns(PLANS, 2, 4)
PARALLEL, SEPARATE = "price ~ speed + limit", "price ~ speed * limit"
_PARALLEL_FIT, _SEPARATE_FIT = f"lm({PARALLEL}, d)", f"lm({SEPARATE}, d)"

_LIKE_LINEST = [
    Example(
        "LINEST with text columns and p-values",
        CellCall("XLINEST", _PRICE, _X, True, True),
        f"summary({_PARALLEL_FIT})$r.squared",
        row=3,
    ),
    Example(
        "TREND with text columns",
        CellCall("XTREND", _PRICE, _X, NEW_PLANS),
        f"predict({_PARALLEL_FIT}, new)[1]",
        row=2,
    ),
    Example(
        "Dummies",
        CellCall("LM_DUMMIES", _LIMIT, beside=_LIMIT),
        'd$limit[2] == "300GB"',
        row=3,
        column="300GB",
    ),
    Example(
        "Products of columns",
        CellCall("LM_INTERACT", _SPEED, _LIMIT, beside=_X),
        'model.matrix(~ 0 + speed:limit, d)[2, "speed:limit300GB"]',
        row=3,
        column="speed:limit[300GB]",
    ),
    Example(
        "A column for each group, stacked",
        CellCall("LM_STACK", Typed.of(red=[12, 14, 11], green=[17, 19, 16], blue=[11, 9, 13])),
        "stack(d)$values[5]",
        row=6,
        column="value",
    ),
]

_LEAST_SQUARES = [
    Example(
        "The whole analysis",
        CellCall("LM_SUMMARY", PLANS, SEPARATE),
        f"summary({_SEPARATE_FIT})$r.squared",
        row="R-squared",
        column=2,
    ),
    Example(
        "Coefficients",
        CellCall("LM_COEF", PLANS, SEPARATE),
        f'coef(summary({_SEPARATE_FIT}))["speed", "Std. Error"]',
        row="speed",
        column="Std. error",
    ),
    Example(
        "Fit statistics", CellCall("LM_STATS", PLANS, SEPARATE), f"AIC({_SEPARATE_FIT})", row="AIC", column=2
    ),
    Example(
        "One figure to calculate with",
        CellCall("LM_VALUE", PLANS, PARALLEL, "Estimate", "limit[200GB]"),
        f'coef({_PARALLEL_FIT})["limit200GB"]',
    ),
    Example(
        "A test of each term",
        CellCall("LM_ANOVA", PLANS, SEPARATE),
        f'car::Anova({_SEPARATE_FIT})["limit", "F value"]',
        row="limit",
        column="F",
    ),
    Example(
        "Nested models compared",
        CellCall("LM_COMPARE", PLANS, f"price ~ speed; {PARALLEL}; {SEPARATE}"),
        f'anova({_PARALLEL_FIT}, {_SEPARATE_FIT})[2, "Pr(>F)"]',
        row=-1,
        column="p",
    ),
    Example(
        "The design matrix",
        CellCall("LM_MATRIX", PLANS, PARALLEL, beside=_X),
        f'model.matrix({_PARALLEL_FIT})[2, "limit300GB"]',
        row=3,
        column="limit[300GB]",
    ),
    Example(
        "Predictions",
        CellCall("LM_PREDICT", PLANS, SEPARATE, NEW_PLANS),
        f'predict({_SEPARATE_FIT}, new, interval = "prediction")[1, "upr"]',
        row=2,
        column="Prediction upper",
    ),
    Example(
        "Residuals and influence",
        CellCall("LM_RESIDUALS", PLANS, SEPARATE, beside=_X_AND_Y),
        f"cooks.distance({_SEPARATE_FIT})[1]",
        row=2,
        column="Cook's distance",
    ),
    Example(
        "The line of each group",
        CellCall("LM_LINES", PLANS, SEPARATE, "speed"),
        'coef(lm(price ~ speed, d[d$limit == "300GB", ]))["speed"]',
        row="300GB",
        column="Slope",
    ),
    Example(
        "The figures of a chart",
        CellCall("LM_PLOT", PLANS, PARALLEL, "means: limit"),
        f'summary(emmeans::emmeans({_PARALLEL_FIT}, "limit"))$upper.CL[2]',
        row="200GB",
        column="price: upper 95%",
    ),
    Example(
        "Adjusted means",
        CellCall("LM_MEANS", PLANS, SEPARATE, "limit", "at=speed=50"),
        f'summary(emmeans::emmeans({_SEPARATE_FIT}, "limit", at = list(speed = 50)))$emmean[2]',
        row="200GB",
        column="Mean",
    ),
    Example(
        "Differences between groups",
        CellCall("LM_PAIRS", PLANS, PARALLEL, "limit"),
        f'coef({_PARALLEL_FIT})["limit200GB"]',
        row="200GB - 100GB",
        column="Difference",
    ),
    Example(
        "Your own hypotheses",
        CellCall("LM_TEST", PLANS, PARALLEL, "limit[300GB] = 2 * limit[200GB]; speed = 0.5"),
        f'car::linearHypothesis({_PARALLEL_FIT}, c("limit300GB = 2 * limit200GB", "speed = 0.5"))$F[2]',
        row=-1,
        column="F",
    ),
    Example(
        "Overlap between predictors",
        CellCall("LM_VIF", PLANS, f"{PARALLEL} + package"),
        f'car::vif(lm({PARALLEL} + package, d))["speed", "GVIF"]',
        row="speed",
        column="GVIF",
    ),
    Example(
        "Robust covariances of the coefficients",
        CellCall("LM_VCOV", PLANS, PARALLEL, "se=HC3"),
        f'sandwich::vcovHC({_PARALLEL_FIT}, "HC3")["speed", "speed"]',
        row="speed",
        column="speed",
    ),
    Example(
        "A search for a smaller model",
        CellCall("LM_STEP", PLANS, f"{PARALLEL} + package"),
        f"deviance(step(lm({PARALLEL} + package, d), trace = 0))",
        row=-1,
        column="RSS",
    ),
    Example(
        "Checks of the data and the model",
        CellCall("LM_CHECK", PLANS, SEPARATE),
        'paste("from", min(d$price), "to", max(d$price))',
    ),
    Example(
        "The model in words",
        CellCall("LM_EXPLAIN", PLANS, PARALLEL),
        f'paste("is", format(coef({_PARALLEL_FIT})["speed"], digits = 2), "higher")',
    ),
    Example(
        "A formula that needs no add-in",
        CellCall("LM_FORMULA", PLANS, PARALLEL),
        f'substr(coef({_PARALLEL_FIT})["speed"], 1, 9)',
    ),
]

CARS = bundled("mtcars")
GEARBOX = "am ~ wt"
_GEARBOX_FIT = f"glm({GEARBOX}, binomial, d, epsilon = 1e-14)"
CLAIMS = Typed.of(
    claims=[3, 19, 8, 0, 31, 12, 2, 44, 9, 5, 1, 27],
    region=["North", "South", "West"] * 4,
    policies=[120, 310, 150, 90, 260, 480, 200, 350, 100, 60, 140, 330],
)
_CLAIMS_MODEL = "claims ~ region + offset(log(policies))"
TRIAL = Typed.of(dose=[1, 2, 4, 8, 16], cured=[1, 4, 9, 13, 18], patients=[20, 20, 22, 19, 20])

_FAMILIES = [
    Example(
        "Odds ratios for a yes/no response",
        CellCall("LM_COEF", CARS, GEARBOX, "family=logistic"),
        f'exp(coef({_GEARBOX_FIT})["wt"])',
        row="wt",
        column="Ratio",
        tolerance=1e-6,
    ),
    Example(
        "Effects in the response's own terms",
        CellCall("LM_EFFECTS", CARS, GEARBOX, "family=logistic"),
        f'with({_GEARBOX_FIT}, mean(fitted.values * (1 - fitted.values)) * coefficients["wt"])',
        row="wt",
        column="Effect",
        tolerance=1e-6,
    ),
    Example(
        "How well a logistic model classifies",
        CellCall("LM_CLASSIFY", CARS, GEARBOX, 0.5, "family=logistic"),
        f"mean((fitted({_GEARBOX_FIT}) >= 0.5) == d$am)",
        row="Accuracy",
        column="Value",
    ),
    Example(
        "Events out of trials",
        CellCall(
            "LM_PREDICT", TRIAL, "cured ~ ln(dose)", Typed.of(dose=[6]), "family=logistic; trials=patients"
        ),
        "plogis(predict(glm(cbind(cured, patients - cured) ~ log(dose), binomial, d, epsilon = 1e-14), new))",
        row=2,
        column="Fit",
        tolerance=1e-6,
    ),
    Example(
        "Rates from counts",
        CellCall("LM_MEANS", CLAIMS, "claims ~ region", "region", "family=poisson; exposure=policies"),
        f"exp(sum(coef(glm({_CLAIMS_MODEL}, poisson, d, epsilon = 1e-14))[1:2]))",
        row="South",
        column="Mean",
        tolerance=1e-6,
    ),
    Example(
        "Counts with extra scatter",
        CellCall("LM_STATS", CLAIMS, "claims ~ region", "family=negbin; exposure=policies"),
        f"MASS::glm.nb({_CLAIMS_MODEL}, d, control = glm.control(1e-12, 100))$theta",
        row="Theta",
        column="Value",
        tolerance=1e-6,
    ),
    Example(
        "Positive amounts",
        CellCall("LM_ANOVA", CARS, "mpg ~ wt + hp", 2, "family=gamma"),
        'car::Anova(glm(mpg ~ wt + hp, Gamma("log"), d, epsilon = 1e-14))["hp", "LR Chisq"]',
        row="hp",
        column="Chi-squared",
        tolerance=1e-6,
    ),
]

_PLANTS, _JAWS = bundled("plants"), bundled("jaws", rows=32)
_EXPERIMENTS = [
    Example(
        "Repeated measures",
        CellCall("LM_ANOVA", _JAWS, "distance ~ factor(age) + (1 | child)"),
        'anova(lmerTest::lmer(distance ~ factor(age) + (1 | child), d))[["F value"]]',
        row="age",
        column="F",
        tolerance=1e-4,
    ),
    Example(
        "Each group against a control",
        CellCall("LM_PAIRS", _PLANTS, "weight ~ group", "group", "dunnett", "control=ctrl; add=Percent"),
        "{ b <- coef(lm(weight ~ group, d)); 100 * b[3] / b[1] }",
        row="trt2 - ctrl",
        column="Percent",
    ),
    Example(
        "Groups that differ in spread",
        CellCall("LM_ANOVA", _PLANTS, "weight ~ group", "welch"),
        "oneway.test(weight ~ group, d)$p.value",
        row="group",
        column="p",
    ),
]

_STANDARDS = Typed.of(conc=[0, 2.5, 5, 7.5, 10], signal=[0.02, 0.27, 0.49, 0.77, 1.01])

_QUESTIONS = [
    Example(
        "LOGEST with text columns and p-values",
        CellCall("XLOGEST", _PRICE, _X, True, True),
        "exp(coef(lm(log(price) ~ speed + limit, d))[1])",
        row=1,
        column=5,
    ),
    Example(
        "GROWTH with text columns",
        CellCall("XGROWTH", _PRICE, _X, NEW_PLANS),
        "exp(predict(lm(log(price) ~ speed + limit, d), new)[1])",
        row=2,
    ),
    Example(
        "Models side by side",
        CellCall("LM_TABLE", PLANS, f"price ~ speed; {PARALLEL}"),
        f'coef({_PARALLEL_FIT})["speed"]',
        row="speed",
        column="(2)",
    ),
    Example(
        "A fit for each group",
        CellCall("LM_EACH", PLANS, "price ~ speed", "limit", "speed"),
        'coef(summary(lm(price ~ speed, d, limit == "100GB")))["speed", "Std. Error"]',
        row=2,
        column="Std. error",
    ),
    Example(
        "Which predictors matter most",
        CellCall("LM_DRIVERS", PLANS, PARALLEL),
        f"sum(c(1, 1, -1) * sapply(c({PARALLEL}, price ~ limit, price ~ speed), "
        "function(f) summary(lm(f, d))$r.squared)) / 2",
        row="limit",
        column="R-squared share",
    ),
    Example(
        "Correlations", CellCall("LM_CORREL", CARS, "mpg, wt, hp"), "cor(d$mpg, d$wt)", row="mpg", column="wt"
    ),
    Example(
        "Factors that are only held fixed",
        CellCall("LM_COEF", CARS, "mpg ~ wt + hp + absorb(cyl, gear)"),
        'coef(summary(lm(mpg ~ wt + hp + factor(cyl) + factor(gear), d)))["wt", "Std. Error"]',
        row="wt",
        column="Std. error",
    ),
    Example(
        "Calibration",
        CellCall("LM_INVERSE", _STANDARDS, "signal ~ conc", Typed.of(reading=[0.6, 0.9])),
        "b <- coef(lm(signal ~ conc, d)); (0.6 - b[1]) / b[2]",
        row=2,
        column="Estimate",
    ),
]

AIRLINE = bundled("airline")
_SEASONAL = "ln(passengers) ~ date + month(date)"

_TIME = [
    Example(
        "A forecast",
        CellCall("LM_FORECAST", AIRLINE, _SEASONAL, 3, None, "time=date"),
        'days <- as.numeric(seq(as.Date("1949-01-01"), by = "month", length.out = 145)); '
        "x <- model.matrix(~ scale(days) + factor(rep_len(1:12, 145)))[, -1]; "
        'fit <- arima(log(d$passengers), c(1, 0, 0), xreg = x[-145, ], method = "ML", '
        "optim.control = list(reltol = 1e-14)); exp(predict(fit, 1, x[145, , drop = FALSE])$pred[1])",
        row=2,
        column="Forecast",
        tolerance=1e-5,
    ),
    Example(
        "How well models predict",
        CellCall("LM_VALIDATE", PLANS, f"price ~ speed; {PARALLEL}"),
        f'sqrt(mean(rstandard({_PARALLEL_FIT}, type = "predictive")^2))',
        row=3,
        column="RMSE",
    ),
    Example(
        "A lag, with Newey-West errors",
        CellCall("LM_COEF", AIRLINE, "passengers ~ lag(passengers, 12)", "time=date; se=HAC"),
        "fit <- lm(tail(d$passengers, -12) ~ head(d$passengers, -12)); "
        "sqrt(sandwich::NeweyWest(fit, 4, prewhite = FALSE, adjust = TRUE)[2, 2])",
        row=3,
        column="Std. error",
    ),
]

EXAMPLES = [*_LIKE_LINEST, *_LEAST_SQUARES, *_FAMILIES, *_EXPERIMENTS, *_QUESTIONS, *_TIME]
