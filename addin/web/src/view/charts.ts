/** A report's chart, drawn at the width that it has on the screen. tables/drawing.py names the kinds. */

import * as Plot from "@observablehq/plot";
import { format, isDateFormat } from "numfmt";
import type { ShownChart, ShownSeries } from "../python/operations";
import { make } from "./dom";

const GRAY = "#595959";
const CHARACTER_PIXELS = 6.5;
/** Above this many points, markers are smaller. */
const CROWD = 100;

interface Point {
  x: number | string;
  y: number;
  low: number;
  high: number;
}

export function chartFigure(chart: ShownChart): HTMLElement {
  if (chart.kind === "HISTOGRAM") chart = withLabeledBins(chart);
  const area = make("div");
  const entries = chart.series.filter(({ name, mark }) => name && mark !== "NAME").map(legendEntry);
  const figure = make(
    "figure",
    { className: chart.is_wide ? "wide" : "" },
    make("figcaption", {}, chart.title),
    make("div", { className: "legend" }, ...entries),
    area,
  );
  let drawnWidth = 0;
  new ResizeObserver(() => {
    if (!area.clientWidth || area.clientWidth === drawnWidth) return;
    drawnWidth = area.clientWidth;
    requestAnimationFrame(() => {
      area.replaceChildren(
        Plot.plot(chart.kind === "BARS" ? bars(chart, drawnWidth) : upright(chart, drawnWidth)),
      );
    });
  }).observe(area);
  return figure;
}

function withLabeledBins(chart: ShownChart): ShownChart {
  const label = (x: Point["x"] | null): string | null => (typeof x === "number" ? plain(x) : x);
  return { ...chart, series: chart.series.map((series) => ({ ...series, x: series.x.map(label) })) };
}

function legendEntry({ name, color, symbol, mark }: ShownSeries): HTMLElement {
  const swatch = make("i", { className: mark === "POINTS" || mark === "JOINED" ? symbol : "line" });
  swatch.style.background = color;
  return make("span", {}, swatch, name);
}

/** A point that is left out has NaN for y, which also breaks a line there. */
function pointsOf({ x, y, below, above }: ShownSeries): Point[] {
  return x.map((place, at) => {
    const value = place === null ? NaN : (y[at] ?? NaN);
    return { x: place ?? NaN, y: value, low: value - (below[at] ?? NaN), high: value + (above[at] ?? NaN) };
  });
}

function labelsOf(chart: ShownChart): string[] {
  const points = chart.series.flatMap(pointsOf).filter(({ y }) => !Number.isNaN(y));
  return [...new Set(points.map(({ x }) => String(x)))];
}

function widest(texts: string[]): number {
  return CHARACTER_PIXELS * Math.max(0, ...texts.map((text) => text.length));
}

function frame(chart: ShownChart, width: number): Plot.PlotOptions {
  return {
    width,
    ariaLabel: chart.title,
    style: { color: GRAY, font: "inherit", fontSize: "11px" },
    marginTop: 10,
    marginRight: 16,
  };
}

function bars(chart: ShownChart, width: number): Plot.PlotOptions {
  const labels = labelsOf(chart);
  const marginLeft = Math.min(widest(labels) + 12, width * 0.4);
  return {
    ...frame(chart, width),
    height: 50 + 28 * labels.length,
    marginLeft,
    marginBottom: 40,
    x: valueScale(chart),
    y: { domain: labels, padding: 0.3 },
    marks: [
      Plot.axisX(valueAxis(chart)),
      Plot.axisY({ label: null, tickSize: 0, lineWidth: marginLeft / 12, textOverflow: "ellipsis" }),
      ...chart.series.flatMap((series) => [
        Plot.barX(pointsOf(series), { y: "x", x: "y", fill: series.color }),
        Plot.ruleY(pointsOf(series), { y: "x", x1: "low", x2: "high", stroke: "black" }),
      ]),
      Plot.ruleX([0]),
    ],
  };
}

function upright(chart: ShownChart, width: number): Plot.PlotOptions {
  const drawn = chart.series.filter(({ mark }) => mark !== "NAME");
  const largest = drawn
    .flatMap(({ y }) => y)
    .reduce<number>((most, y) => Math.max(most, Math.abs(y ?? 0)), 0);
  const marginLeft = 40 + widest([Math.round(largest).toLocaleString("en")]) + (largest < 1 ? 20 : 0);
  const [x, xAxis, marginBottom] = horizontal(chart, width - marginLeft);
  return {
    ...frame(chart, width),
    height: Math.min(Math.max(width * 0.6, 220), 340) + marginBottom - 40,
    marginLeft,
    marginBottom,
    x,
    y: { ...valueScale(chart), inset: chart.kind === "HISTOGRAM" ? 0 : 6 },
    marks: [
      Plot.axisX({
        label: chart.x_title,
        labelAnchor: "center",
        labelArrow: "none",
        labelOffset: marginBottom - 4,
        ...xAxis,
      }),
      Plot.axisY(valueAxis(chart)),
      Plot.frame({ anchor: "bottom", strokeOpacity: 0.5 }),
      ...drawn.flatMap((series) => marksOf(series, chart.kind)),
    ],
  };
}

/** The x scale, its axis, and the room that the axis needs. Labels slant where they would touch. */
function horizontal(chart: ShownChart, width: number): [Plot.ScaleOptions, Plot.AxisXOptions, number] {
  if (chart.kind === "SCATTER")
    return [
      { inset: 10, ...(chart.shares.includes("x") && { domain: [0, 1] }) },
      numberAxis(chart, width),
      40,
    ];
  const names = chart.series.filter(({ mark }) => mark === "NAME").map(({ name }) => name);
  const labels = chart.kind === "STRIPS" ? names : labelsOf(chart);
  const isTight = chart.kind !== "HISTOGRAM" && widest(labels) + 6 > width / labels.length;
  const every = Math.ceil((labels.length * (isTight ? 18 : widest(labels) + 6)) / width);
  const slant: Plot.AxisXOptions = isTight ? { tickRotate: -40, lineWidth: 9, textOverflow: "ellipsis" } : {};
  const marginBottom = isTight ? 40 + Math.min(widest(labels), 100) * 0.64 : 40;
  if (chart.kind === "STRIPS") {
    const ticks = labels.map((_, at) => at + 1).filter((_, at) => at % every === 0);
    return [
      { domain: [0.5, labels.length + 0.5] },
      { ticks, tickFormat: (at: number) => labels[at - 1], ...slant },
      marginBottom,
    ];
  }
  const scale: Plot.ScaleOptions =
    chart.kind === "HISTOGRAM" ? { type: "band", padding: 0.03 } : { type: "point" };
  return [
    { ...scale, domain: labels },
    { ticks: labels.filter((_, at) => at % every === 0), ...slant },
    marginBottom,
  ];
}

/** Dates keep the workbook's ticks, which fall on round days, or as many of them as there is room for. */
function numberAxis(chart: ShownChart, width: number): Plot.AxisXOptions {
  const { x_min: start, x_step: step, x_format: pattern } = chart;
  if (chart.shares.includes("x")) return { tickFormat: percent, tickSpacing: 70 };
  if (!isDateFormat(pattern)) return { tickFormat: plain, tickSpacing: 80 };
  const tickFormat = (day: number): string => format(pattern, day);
  if (start === null || !step) return { tickFormat, tickSpacing: 100 };
  const days = chart.series.flatMap(({ x }) => x).filter((day) => typeof day === "number");
  const [first, last] = [Math.min(...days), Math.max(...days)];
  const all = Array.from({ length: (last - start) / step + 1 }, (_, at) => start + at * step);
  const every = Math.ceil((all.length * (widest([pattern]) + 16)) / width);
  return {
    tickFormat,
    ticks: all.filter((day) => day >= first - step / 20).filter((_, at) => at % every === 0),
  };
}

/** A year takes no comma. */
function plain(value: number): string {
  return value.toLocaleString("en", { useGrouping: Math.abs(value) >= 10_000, maximumSignificantDigits: 12 });
}

function percent(share: number): string {
  return share.toLocaleString("en", { style: "percent", maximumFractionDigits: 2 });
}

/** The scale of the values: upright, but for bars. */
function valueScale({ shares, kind }: ShownChart): Plot.ScaleOptions {
  return { grid: true, nice: true, ...(shares.includes("y") && kind === "SCATTER" && { domain: [0, 1] }) };
}

function valueAxis(chart: ShownChart): Plot.AxisYOptions {
  const label = { label: chart.y_title, labelAnchor: "center", labelArrow: "none" } as const;
  return { ...label, tickSize: 0, ...(chart.shares.includes("y") && { tickFormat: percent }) };
}

function marksOf(series: ShownSeries, kind: ShownChart["kind"]): Plot.Markish[] {
  const { mark, color } = series;
  const [points, at] = [pointsOf(series), { x: "x", y: "y" }];
  if (kind === "HISTOGRAM") return [Plot.barY(points, { ...at, fill: color })];
  const radius = kind === "LEVELS" ? 4.5 : points.length > CROWD ? 2.2 : 3.2;
  const dots = Plot.dot(points, {
    ...at,
    fill: color,
    fillOpacity: mark === "UNSEEN" ? 0 : points.length > CROWD ? 0.5 : 0.8,
    r: radius,
    symbol: series.symbol,
  });
  const line = Plot.line(points, { ...at, stroke: color, strokeWidth: 2 });
  const guide = Plot.line(points, {
    ...at,
    stroke: mark === "BAND" ? color : GRAY,
    strokeWidth: 1,
    strokeDasharray: "4 3",
  });
  const marks = {
    POINTS: [dots],
    UNSEEN: [dots],
    LINE: [line],
    JOINED: [line, dots],
    GUIDE: [guide],
    BAND: [guide],
    NAME: [],
  }[mark];
  const errors = Plot.ruleX(points, { x: "x", y1: "low", y2: "high", stroke: color, marker: "tick" });
  return series.below.length ? [errors, ...marks] : marks;
}
