/** wasm has 32-bit words, where a careless cast proves false claims. So its verdicts are compared with the native ones. */

import { expect, test } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { answer, type Message } from "../src/checker/instance";
import type { Files } from "../src/protocol";
import { GAMES, randomExpressions } from "./random-lemmas";

const NATIVE = process.env.MEXCHECK ?? "../target/debug/mexcheck";
const LEMMAS = "../lemmas";
const SEEDS = process.env.SEED ? [Number(process.env.SEED)] : [1, 2, 3];

interface NativeLemma {
  name: string;
  verdict: string;
  failure: { values: Record<string, string> } | null;
}

function checkNatively(path: string): NativeLemma[] {
  const run = spawnSync(NATIVE, ["check", path, "--json", "--max-memory", "512M"], { encoding: "utf8", maxBuffer: Infinity });
  if (run.error) throw new Error(`${NATIVE} did not run. Build it, or set MEXCHECK.`, { cause: run.error });
  const { lemmas, errors } = JSON.parse(run.stdout) as { lemmas: NativeLemma[]; errors: unknown[] };
  expect(errors).toEqual([]);
  return lemmas;
}

/** The verdicts, on which both agree. */
async function expectParity(path: string, files: Files, main: string): Promise<string[]> {
  const module = await WebAssembly.compile(readFileSync("dist/mexcheck.wasm"));
  const messages: Message[] = [];
  await answer(module, { command: "check", files, main, effort: 1 }, (message) => messages.push(message));
  expect(messages.at(-1)).toEqual(expect.objectContaining({ event: "done" }));
  const inWasm = messages.filter((message) => message.event === "lemma");
  const line = ({ name, verdict }: { name: string; verdict: string }): string => `${name}: ${verdict}`;
  expect(inWasm.map(line)).toEqual(checkNatively(path).map(line));
  return inWasm.map(({ verdict }) => verdict);
}

const paths = readdirSync(LEMMAS, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".yaml"));
for (const path of paths) {
  test(`${path} gets the native verdicts`, async () => {
    const files = Object.fromEntries(paths.map((each) => [each, readFileSync(join(LEMMAS, each), "utf8")]));
    expect(await expectParity(join(LEMMAS, path), files, path)).not.toEqual([]);
  });
}

for (const seed of SEEDS) {
  test(`random lemmas with numbers past 2^32 get the native verdicts: seed ${seed}`, async () => {
    const path = test.info().outputPath("random.yaml");
    const write = (claims: string[]): string => {
      const lemmas = claims.map((claim) => `  - name: ${JSON.stringify(claim)}\n    claim: ${JSON.stringify(claim)}\n`);
      const text = `${GAMES}lemmas:\n${lemmas.join("")}`;
      writeFileSync(path, text);
      return text;
    };

    // A claim that fails shows the native value. Claims about that very value then tell any other from it.
    const expressions = randomExpressions(seed);
    write(expressions.map((expression) => `${expression} == -1`));
    const claims = checkNatively(path).flatMap(({ name, failure }) => {
      const [value] = Object.values(failure?.values ?? {});
      const expression = name.replace(/ == -1$/, "");
      return value === undefined ? [`${expression} >= 0`] : [`${expression} == ${value}`, `${expression} != ${value}`];
    });

    const verdicts = await expectParity(path, { "random.yaml": write(claims) }, "random.yaml");
    expect(verdicts.filter((verdict) => verdict === "proved").length).toBeGreaterThan(expressions.length / 2);
  });
}
