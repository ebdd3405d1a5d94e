/** The worker that holds Python. It answers one request at a time; engine.ts is its only caller. */

import type { PyCallable, PyProxy } from "pyodide/ffi";
import type { Reply, Request } from "./engine";
import { ARCHIVES, startPython } from "./runtime";

const DOWNLOAD_SHARE = 0.7;
/** The download is taken to be at least this long, since a server need not tell its length. */
const LEAST_BYTES = 3e6;
const folder = new URL(".", import.meta.url).href;
const bytes = { expected: 0, loaded: 0 };

function send(reply: Reply, transfer: ArrayBuffer[] = []): void {
  postMessage(reply, { transfer });
}

async function download(name: string): Promise<Uint8Array> {
  const response = await fetch(folder + name);
  if (!response.ok || !response.body)
    throw new Error(`${name} did not load: status ${String(response.status)}`);
  bytes.expected += Number(response.headers.get("Content-Length"));
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      bytes.loaded += chunk.length;
      send({ progress: DOWNLOAD_SHARE * Math.min(1, bytes.loaded / Math.max(bytes.expected, LEAST_BYTES)) });
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** Both ways a message is JSON, in which `{"$bytes": n}` stands for the nth of the buffers beside it. */
function answer(python: PyCallable, request: Request): void {
  const sent: ArrayBuffer[] = [];
  const text = JSON.stringify(request, (_, value: unknown) =>
    value instanceof ArrayBuffer ? { $bytes: sent.push(value) - 1 } : value,
  );
  const returned = python(text, sent) as PyProxy;
  const [json, ...contents] = returned.toJs() as [string, ...Uint8Array<ArrayBuffer>[]];
  const buffers = contents.map((content) => content.buffer);
  returned.destroy();
  const reply = JSON.parse(json, (_, value: unknown) =>
    value && typeof value === "object" && "$bytes" in value ? buffers[value.$bytes as number] : value,
  ) as Reply;
  send(reply, buffers);
}

/** Python catches its own exceptions, so whatever comes out of it has left it unusable. */
function die(cause: unknown): void {
  console.error(cause);
  send({ died: cause instanceof Error ? cause.message : String(cause) });
}

async function start(): Promise<void> {
  const python = await startPython(folder, ARCHIVES.map(download));
  send({ progress: 0.85 });
  const server = python.runPython("from xlinest.hosts.web.server import answer; answer") as PyCallable;
  // Rows of cells hold no cycles, and searching them as often as usual would take longer than the fit.
  python.runPython("import gc; gc.freeze(); gc.set_threshold(500_000)");
  addEventListener("message", (event: MessageEvent<Request>) => {
    try {
      answer(server, event.data);
    } catch (cause) {
      die(cause);
    }
  });
  send({ progress: 1 });
}

start().catch(die);
