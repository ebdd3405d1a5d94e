/** What Python can be asked, and what it answers. hosts/web/server.py is the other side. */

import type { Packed } from "./packing";

export interface Button {
  id: string;
  label: string;
  tip: string;
  group: string;
  wants_data: boolean;
  wants_reports: boolean;
  /** Whether it is offered outside Excel too. */
  on_page: boolean;
}

export interface Catalog {
  most_cells: number;
  most_file_bytes: number;
  functions: { name: string; single_cell: boolean; headed: boolean[] }[];
  buttons: Button[];
  examples: { file: string; about: string }[];
}

declare global {
  /** The build puts it in, from the registry. */
  const CATALOG: Catalog;
}

export interface SentRange {
  cells: Packed;
  height: number;
  sheet: string | null;
  top: number;
  left: number;
  date_columns: number[];
  date1904: boolean;
  decimal_mark: string;
  is_reference: boolean;
  blanks_known: boolean;
}

/** actions/selection.py describes the fields. */
export interface SentSelection {
  active_sheet: string;
  sheet_names: string[];
  data?: SentRange;
  last_column?: number;
  active_column?: number;
  free_rows?: number;
  model?: string;
  options?: string;
  chart?: string;
  draft?: string;
  keeps_sheets?: boolean;
  reports?: SentSelection[];
}

/** actions/fields.py describes a dialog's parts. */
export interface Field {
  id: string;
  kind: "text" | "lines" | "choice" | "check" | "button" | "note" | "ticks";
  label: string;
  key: string;
  value: string | boolean | number;
  enabled: boolean;
  choices: string[];
  hint: string;
  columns: string[];
  rows: string[][];
  ticked: boolean[];
}
export type FieldValue = string | boolean | null | { row: number; toggle: boolean };

export interface View {
  title: string;
  groups: { title: string; pane: "top" | "left" | "right" | "bottom"; rows: Field[][] }[];
}

export interface Preview {
  summary: string;
  failed: boolean;
  header: string[];
  numeric: boolean[];
  rows: string[][];
}

/** actions/plan.py describes the verbs. */
export type Step =
  | ["import" | "open", string, ArrayBuffer, string]
  | ["message" | "reread" | "freeze" | "claim" | "name" | "text" | "fill" | "array", string, string, string];

/** hosts/web/screen.py describes a report's parts. */
export interface ShownCell {
  value: string | number;
  format: string;
  look: string[];
  span: number;
}

export interface ShownSeries {
  x: (number | string | null)[];
  y: (number | null)[];
  mark: "POINTS" | "LINE" | "JOINED" | "BAND" | "GUIDE" | "UNSEEN" | "NAME";
  color: string;
  symbol: string;
  name: string;
  below: (number | null)[];
  above: (number | null)[];
}

export interface ShownChart {
  kind: "SCATTER" | "STRIPS" | "LEVELS" | "HISTOGRAM" | "BARS";
  title: string;
  x_title: string;
  y_title: string;
  x_format: string;
  x_min: number | null;
  x_step: number | null;
  shares: string;
  is_wide: boolean;
  series: ShownSeries[];
}

export type Part = { text: ShownCell } | { table: ShownCell[][] } | { charts: ShownChart[] };

export interface Operations {
  calculate: { given: { name: string; sent: (SentRange | null)[] }; result: Packed };
  repairs: { given: { areas: { row: number; column: number; formulas: string[][] }[] }; result: Repair[] };
  open_file: { given: { name: string; content: ArrayBuffer }; result: { name: string; cells: Preview }[] };
  start: { given: { action: string; source: SentSelection | string }; result: View | null };
  edit: { given: { field: string; value: FieldValue }; result: View };
  preview: { given: object; result: Preview };
  plan: { given: { takes_charts: boolean }; result: Step[] | null };
  report: { given: object; result: Part[] | null };
  workbook: { given: object; result: { name: string; content: ArrayBuffer } };
}

/** A rectangle of a sheet whose cells all hold the same call of ours. */
export interface Repair {
  row: number;
  column: number;
  height: number;
  width: number;
  formula: string;
}
