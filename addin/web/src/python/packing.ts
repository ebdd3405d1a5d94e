/** Cells between JavaScript and Python. hosts/web/packing.py describes the format. */

export interface ErrorCell {
  error: string;
}
export type Cell = number | string | boolean | null | ErrorCell;

export interface Packed {
  width: number;
  numbers: ArrayBuffer;
  codes: ArrayBuffer;
  others: Cell[];
}

export function packed(rows: Cell[][]): Packed {
  const width = rows[0]?.length ?? 0;
  const numbers = new Float64Array(rows.length * width);
  const codes = new Int32Array(numbers.length);
  const others = new Map<Cell, number>();
  let at = 0;
  for (const row of rows) {
    for (const cell of row) {
      if (typeof cell === "number") {
        numbers[at++] = cell;
      } else {
        let code = others.get(cell);
        if (code === undefined) others.set(cell, (code = others.size + 1));
        codes[at++] = code;
      }
    }
  }
  return { width, numbers: numbers.buffer, codes: codes.buffer, others: [...others.keys()] };
}

/** `convert` is given each distinct cell that is no number, once. */
export function unpacked<Other>(cells: Packed, convert: (other: Cell) => Other): (number | Other)[][] {
  const [numbers, codes] = [new Float64Array(cells.numbers), new Int32Array(cells.codes)];
  const others = cells.others.map(convert);
  const rows: (number | Other)[][] = [];
  for (let start = 0; start < numbers.length; start += cells.width) {
    const row: (number | Other)[] = [];
    for (let at = start; at < start + cells.width; at++) {
      const code = codes[at];
      row.push((code ? others[code - 1] : numbers[at]) as number | Other);
    }
    rows.push(row);
  }
  return rows;
}
