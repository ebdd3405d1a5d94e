/** Repair formulas: enters every call to our functions again, without the link that another host gave it. */

import type { Engine } from "../python/engine";
import type { Repair } from "../python/operations";

/** Gives the sentence for the user. */
export async function repairFormulas(context: Excel.RequestContext, engine: Engine): Promise<string> {
  const sheets = context.workbook.worksheets.load("items/name");
  await context.sync();
  let [found, failed] = [0, 0];
  const failedOn: string[] = [];
  for (const sheet of sheets.items) {
    const repairs = await repairsOn(sheet, engine);
    const failures = await enterAll(sheet, repairs);
    found += repairs.length;
    failed += failures;
    if (failures) failedOn.push(sheet.name);
  }
  if (!found) return "No formula in this workbook calls xlinest.";
  const rest = ` Left as they were: ${String(failed)}, on ${failedOn.join(", ")}; unprotect those sheets.`;
  return `Formulas entered again: ${String(found - failed)}.${failed ? rest : ""}`;
}

async function repairsOn(sheet: Excel.Worksheet, engine: Engine): Promise<Repair[]> {
  const found = sheet.getUsedRange().getSpecialCellsOrNullObject(Excel.SpecialCellType.formulas);
  await sheet.context.sync();
  if (found.isNullObject) return [];
  const loaded = found.areas.load("items/formulas,items/rowIndex,items/columnIndex");
  await sheet.context.sync();
  const areas = loaded.items.map(({ rowIndex, columnIndex, formulas }) => ({
    row: rowIndex,
    column: columnIndex,
    formulas: formulas as string[][],
  }));
  return engine.ask("repairs", { areas });
}

/** Gives how many Excel refused. The single cells go in one request, unless that fails. */
async function enterAll(sheet: Excel.Worksheet, repairs: Repair[]): Promise<number> {
  const isSingle = ({ height, width }: Repair): boolean => height * width === 1;
  const areSinglesDone = await enter(sheet, repairs.filter(isSingle));
  let failures = 0;
  for (const repair of repairs.filter((one) => !(areSinglesDone && isSingle(one)))) {
    // Excel refuses to change one cell of an array that was entered with Ctrl+Shift+Enter, as Calc's are.
    const isOneArray = !(await enter(sheet, [{ ...repair, height: 1, width: 1 }]));
    if (!(await enter(sheet, [repair], isOneArray))) failures++;
  }
  return failures;
}

/** Tells whether Excel took them. An array keeps only its first cell's formula, which spills. */
function enter(sheet: Excel.Worksheet, repairs: Repair[], isOneArray = false): Promise<boolean> {
  for (const { row, column, height, width, formula } of repairs) {
    sheet.getRangeByIndexes(row, column, height, width).formulas = Array.from({ length: height }, (_, down) =>
      Array.from({ length: width }, (_, across) => (isOneArray && down + across > 0 ? "" : formula)),
    );
  }
  return sheet.context.sync().then(
    () => true,
    () => false,
  );
}
