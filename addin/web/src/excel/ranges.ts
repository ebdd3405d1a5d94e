/** What a range's values do not say: its place, its blanks, its dates, and the Table that it is in. */

import { isDateFormat } from "numfmt";
import type { SentRange } from "../python/operations";
import { packed, type Cell } from "../python/packing";

/** Excel for the web answers at most 5 MB at a time. */
const CELLS_AT_ONCE = 100_000;
const SAMPLED_ROWS = 8;

export interface Conventions {
  date1904: boolean;
  decimal_mark: string;
}

export async function readConventions(context: Excel.RequestContext): Promise<Conventions> {
  const application = context.application.load("decimalSeparator");
  const secondDay = context.workbook.functions.date(1904, 1, 2).load("value");
  await context.sync();
  return { date1904: secondDay.value === 1, decimal_mark: application.decimalSeparator };
}

/** A range, cut off below the last used row of its sheet. Indexes count from 0. */
export interface Place {
  sheet: Excel.Worksheet;
  top: number;
  left: number;
  height: number;
  usedHeight: number;
  width: number;
  /** The last used column of the sheet, counting from 1. */
  lastColumn: number;
  table: Excel.Table | undefined;
}

export async function locate(range: Excel.Range): Promise<Place> {
  const box = "rowIndex,columnIndex,rowCount,columnCount";
  const sheet = range.load(box).worksheet.load("name");
  const used = sheet.getUsedRange(true).load(box);
  const tables = range.getCell(0, 0).getTables(false).load("items/name,items/showHeaders,items/showTotals");
  await range.context.sync();
  return {
    sheet,
    top: range.rowIndex,
    left: range.columnIndex,
    height: range.rowCount,
    usedHeight: Math.max(1, Math.min(range.rowCount, used.rowIndex + used.rowCount - range.rowIndex)),
    width: range.columnCount,
    lastColumn: used.columnIndex + used.columnCount,
    table: tables.items[0],
  };
}

export function checkSize({ usedHeight, width }: Pick<Place, "usedHeight" | "width">): void {
  const limit = CATALOG.most_cells;
  if (usedHeight * width <= limit) return;
  const [most, count] = [limit.toLocaleString("en"), (usedHeight * width).toLocaleString("en")];
  throw new RangeError(
    `The limit is ${most} cells in a browser, but this has ${count}; use fewer rows or columns.`,
  );
}

/** Loads these properties a few rows at a time, and gives each piece with the offset of its first row. */
export async function* pieces(place: Place, properties: string): AsyncGenerator<[Excel.Range, number]> {
  const step = Math.ceil(CELLS_AT_ONCE / place.width);
  for (let row = 0; row < place.usedHeight; row += step) {
    const height = Math.min(step, place.usedHeight - row);
    const piece = place.sheet
      .getRangeByIndexes(place.top + row, place.left, height, place.width)
      .load(properties);
    await piece.context.sync();
    yield [piece, row];
  }
}

export async function readCells(place: Place): Promise<Cell[][]> {
  const rows: Cell[][] = [];
  for await (const [piece] of pieces(place, "values,valueTypes")) {
    piece.valueTypes.forEach((types, row) => {
      const values = piece.values[row] as Cell[];
      rows.push(values.map((value, column) => typed(value, types[column])));
    });
  }
  return rows;
}

function typed(value: Cell, type: Excel.RangeValueType | undefined): Cell {
  if (type === Excel.RangeValueType.empty) return null;
  return type === Excel.RangeValueType.error ? { error: value as string } : value;
}

/** Makes null of each 0 whose cell is empty. False if the cells are not the ones that the rows came from. */
export async function restoreBlanks(place: Place, rows: Cell[][]): Promise<boolean> {
  const withZeros = rows.filter((row) => row.includes(0));
  if (!withZeros.length) return true;
  const first = withZeros.reduce((least, row) => Math.min(least, row.indexOf(0)), Infinity);
  const last = withZeros.reduce((most, row) => Math.max(most, row.lastIndexOf(0)), 0);
  const columns = { ...place, left: place.left + first, width: last - first + 1 };
  for await (const [piece, top] of pieces(columns, "valueTypes")) {
    for (const [row, types] of piece.valueTypes.entries()) {
      const cells = rows[top + row] ?? [];
      for (const [column, type] of types.entries()) {
        if (type !== Excel.RangeValueType.empty) continue;
        if (cells[first + column]) return false;
        cells[first + column] = null;
      }
    }
  }
  return true;
}

/** The rows with their place. A Table's totals row is blanked, and with `headed` its header is added. */
export async function described(
  place: Place,
  rows: Cell[][],
  headed: boolean,
  conventions: Conventions,
): Promise<SentRange> {
  const table = place.table?.getRange().load("rowIndex,rowCount");
  const dates = await dateColumns(place, rows);
  let { top, height } = place;
  if (place.table && table) {
    if (place.table.showTotals) rows[table.rowIndex + table.rowCount - 1 - top]?.fill(null);
    if (headed && !place.table.showHeaders) {
      throw new Error(`The Table ${place.table.name} hides its headers; tick Header Row on its Table tab.`);
    }
    if (headed && top === table.rowIndex + 1) {
      [top, height] = [top - 1, height + 1];
      rows = [...(await readCells({ ...place, top, usedHeight: 1 })), ...rows];
    }
  }
  const where = { sheet: place.sheet.name, top: top + 1, left: place.left + 1, height, date_columns: dates };
  return { ...where, ...conventions, cells: packed(rows), is_reference: true, blanks_known: true };
}

/** The columns whose numbers show as dates. The lowest number in a few sampled rows decides. */
async function dateColumns(place: Place, rows: Cell[][]): Promise<number[]> {
  const samples: [Cell[], Excel.Range][] = [];
  for (let row = 1; row < rows.length; row += Math.ceil(rows.length / SAMPLED_ROWS)) {
    const range = place.sheet.getRangeByIndexes(place.top + row, place.left, 1, place.width);
    samples.push([rows[row] ?? [], range.load("numberFormat")]);
  }
  await place.sheet.context.sync();
  return [...Array(place.width).keys()].filter((column) => {
    const lowest = samples.findLast(([cells]) => typeof cells[column] === "number");
    return lowest && isDateFormat(String(lowest[1].numberFormat[0]?.[column]));
  });
}
