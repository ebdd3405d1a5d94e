/** Outside Excel: a file or an example in, and the dialog, the report and its workbook out. */

import { Engine } from "./python/engine";
import type { Button, Operations } from "./python/operations";
import { Dialog, previewTable } from "./view/dialog";
import { actionButton, button, byId, make } from "./view/dom";
import { reportScreen } from "./view/report";
import { attempt, showStart, tell } from "./view/status";

const engine = new Engine(showStart);
const picker = byId("picker") as HTMLInputElement;
const sheetChoice = byId("sheet") as HTMLSelectElement;
const actions = CATALOG.buttons.filter((action) => action.on_page);
let sheets: Operations["open_file"]["result"] = [];
let dialog: Dialog | undefined;
let stopper = new AbortController();

/** Each step stops the one before, if that is still at work, and takes the screen. */
function step<Result>(
  label: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  stopper.abort();
  tell();
  return attempt(label, work, (stopper = new AbortController()));
}

function clearScreen(): void {
  dialog?.close();
  byId("screen").replaceChildren();
}

async function open(name: string, content: () => Promise<Blob>): Promise<void> {
  clearScreen();
  const opened = await step(`Reading ${name}`, async (signal) => {
    const file = await content();
    if (file.size > CATALOG.most_file_bytes) {
      const [most, size] = [String(CATALOG.most_file_bytes / 1e6), String(Math.ceil(file.size / 1e6))];
      throw new Error(
        `The limit is ${most} MB for a file in a browser, but ${name} has ${size}; keep only the needed columns.`,
      );
    }
    return engine.ask("open_file", { name, content: await file.arrayBuffer() }, signal);
  });
  [byId("home").hidden, byId("work").hidden] = [!!opened, !opened];
  if (!opened) return;
  sheets = opened;
  byId("file").textContent = name;
  sheetChoice.replaceChildren(...sheets.map((sheet) => make("option", { value: sheet.name }, sheet.name)));
  byId("sheets").hidden = sheets.length < 2;
  await showSheet();
}

async function showSheet(): Promise<void> {
  const cells = sheets[sheetChoice.selectedIndex]?.cells;
  if (!cells || !actions[0]) return;
  byId("cells").replaceChildren(make("summary", {}, cells.summary), previewTable(cells, "The first rows"));
  await start(actions[0]);
}

async function start(action: Button): Promise<void> {
  clearScreen();
  for (const { id } of actions) byId(`button-${id}`).ariaCurrent = String(id === action.id);
  const source = sheetChoice.value;
  const view = await step("Reading the columns", (signal) =>
    engine.ask("start", { action: action.id, source }, signal),
  );
  if (view === undefined) return;
  dialog = view ? new Dialog(engine, view, showReport) : undefined;
  if (dialog) showDialog();
  else await showReport();
}

function showDialog(): void {
  byId("screen").replaceChildren(dialog?.element ?? "");
  dialog?.focus();
}

async function showReport(): Promise<void> {
  const result = await step(
    "Making the report",
    async (signal) => (await engine.ask("report", {}, signal)) ?? engine.ask("workbook", {}, signal),
  );
  if (!result) return;
  if (!Array.isArray(result)) {
    await open(result.name, () => Promise.resolve(new Blob([result.content])));
    return;
  }
  const report = reportScreen(engine, result, showDialog);
  byId("screen").replaceChildren(report);
  report.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function openFile(file: File | undefined): void {
  if (file) void open(file.name, () => Promise.resolve(file));
}

async function fetchExample(file: string): Promise<Blob> {
  const response = await fetch(`examples/${file}`);
  if (!response.ok) throw new Error(`${file} did not load; check the connection, and try again.`);
  return response.blob();
}

picker.onchange = () => {
  openFile(picker.files?.[0]);
  picker.value = "";
};
byId("choose").onclick = () => {
  picker.click();
};
byId("another").onclick = () => {
  clearScreen();
  stopper.abort();
  [byId("home").hidden, byId("work").hidden] = [false, true];
  byId("choose").focus();
};
sheetChoice.onchange = showSheet;

for (const name of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") openFile(event.dataTransfer.files[0]);
  });
}

byId("buttons").append(...actions.map((action) => actionButton(action, () => start(action))));
for (const { file, about } of CATALOG.examples) {
  const card = button("", () => open(file, () => fetchExample(file)));
  card.append(make("strong", {}, file), make("span", {}, about));
  byId("examples").append(card);
}
engine.restart();
