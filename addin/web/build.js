// Writes the site: npm run build -- --address https://example.com/xlinest/ [--out dist]

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";

const PYODIDE_FILES = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];
const here = (...parts) => path.resolve(import.meta.dirname, ...parts);
const read = (name) => fs.readFileSync(here(name), "utf8");

const { address, out } = parseArgs({
  options: {
    address: { type: "string", default: "https://localhost:3000/" },
    out: { type: "string", default: here("dist") },
  },
}).values;
const site = path.resolve(out);

/** The libraries' wheels, unpacked. They are kept between builds, as is their archive. */
function installedLibraries() {
  const inputs = ["requirements.txt", "python/build.py", "node_modules/pyodide/package.json"];
  const key = createHash("sha256").update(inputs.map(read).join()).digest("hex").slice(0, 16);
  const cache = here("node_modules/.cache/xlinest", key);
  if (!fs.existsSync(path.join(cache, "libraries.txz"))) {
    const { info } = JSON.parse(read("node_modules/pyodide/pyodide-lock.json"));
    const pip = "-m pip install --quiet --no-deps --no-compile --only-binary=:all: --upgrade".split(" ");
    pip.push("--python-version", info.python, "--platform", `pyemscripten_${info.abi_version}_wasm32`);
    pip.push("--target", path.join(cache, "packages"), "--requirement", here("requirements.txt"));
    const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");
    execFileSync(python, pip, { stdio: "inherit" });
  }
  return cache;
}

function bundle(entries, options) {
  const entryPoints = entries.map((entry) => here("src", entry));
  const target = ["es2022", "safari16"]; // Excel for Mac runs an add-in in the system's own Safari.
  return esbuild.build({
    entryPoints,
    target,
    bundle: true,
    minify: true,
    tsconfigRaw: {},
    outdir: site,
    ...options,
  });
}

/** Python packs itself, and writes what comes from the registry: the manifest, the metadata and the help. */
async function writePython(cache) {
  const { startPython } = await import(pathToFileURL(path.join(site, "runtime.mjs")).href);
  const python = await startPython(`${site}/`, []);
  for (const [place, root] of Object.entries({ "/project": here("../.."), "/cache": cache, "/site": site })) {
    python.mountNodeFS(place, root);
  }
  python.runPython(read("python/build.py"));
  return python.globals.get("build")(address);
}

if (site === here("dist")) fs.rmSync(site, { recursive: true, force: true });
fs.cpSync(here("static"), site, { recursive: true });
for (const name of PYODIDE_FILES)
  fs.cpSync(here("node_modules/pyodide", name), path.join(site, "pyodide", name));
await bundle(["python/worker.ts", "python/runtime.ts"], {
  format: "esm",
  splitting: true,
  outExtension: { ".js": ".mjs" },
});
const catalog = await writePython(installedLibraries()).catch((failure) => {
  console.error(failure.message); // Node would print a whole line of minified source with it.
  process.exit(1);
});
await bundle(["page.ts", "pane.ts", "style.css"], { define: { CATALOG: catalog } });
console.log(`Wrote ${site}, to be served at ${address}`);
