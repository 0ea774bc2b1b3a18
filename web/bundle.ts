/** Joins dist/mexcheck.wasm, the sources and the lemma files into dist/mexcheck.html. Run by `npm run bundle`. */

import { gzipAsync } from "@gfx/zopfli";
import { buildSync, type BuildOptions } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "yaml";
import type { Contents, Example } from "./src/keep/contents";

const MOST_BYTES = 3_000_000;
const LEMMAS = "../lemmas";
const GROUPS: Record<string, string> = { notes: "The lecture notes", classics: "Classics", counterexamples: "Counterexamples" };

function built(entry: string, options: BuildOptions = {}): string {
  const { outputFiles } = buildSync({ ...options, entryPoints: [entry], bundle: true, minify: true, write: false });
  return outputFiles.map((file) => file.text).join("");
}

function example(path: string, group: string): Example & { order: number } {
  const text = readFileSync(path, "utf8");
  const heading = parse(text.match(/^(title|order):.*$/gm)?.join("\n") ?? "{}") as { title?: string; order?: number };
  return { name: basename(path), title: heading.title ?? basename(path), group, text, order: heading.order ?? 0 };
}

function examples(): Example[] {
  const lemmas = readdirSync(LEMMAS, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".yaml"))
    .map((path) => example(join(LEMMAS, path), GROUPS[dirname(path)] ?? dirname(path)))
    .sort((one, other) => one.order - other.order);
  const all = [example("src/take.yaml", "To start with"), ...lemmas];
  if (new Set(all.map(({ name }) => name)).size < all.length) {
    throw new Error("Two lemma files have one name, and the playground has no folders. Rename one.");
  }
  return all;
}

// Zopfli writes ordinary gzip, but some per cent smaller.
const wasm = Buffer.from(await gzipAsync(readFileSync("dist/mexcheck.wasm"), { numiterations: 1 }));
const contents: Contents = { examples: examples(), handout: null };
const parts: Record<string, string> = {
  style: built("src/style/page.css"),
  contents: JSON.stringify(contents).replaceAll("<", "\\u003c"),
  wasm: wasm.toString("base64"),
  script: built("src/main.ts", { define: { WORKER_SOURCE: JSON.stringify(built("src/checker/worker.ts")) } }),
};
const page = readFileSync("src/page.html", "utf8").replace(/\{\{(\w+)\}\}/g, (mark, name: string) => parts[name] ?? mark);
writeFileSync("dist/mexcheck.html", page);

const size = Buffer.byteLength(page);
console.log(`dist/mexcheck.html has ${size.toLocaleString("en")} bytes.`);
if (size >= MOST_BYTES) throw new Error(`The page must stay under ${MOST_BYTES.toLocaleString("en")} bytes.`);
