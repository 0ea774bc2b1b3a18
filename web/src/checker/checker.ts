/** The page's side of a worker. */

import { byId } from "../dom";
import { unpack } from "../packing";
import type { Commands, Diagnostic, Progress } from "../protocol";
import type { Message } from "./instance";

/** The text of worker.ts, which the bundler fills in. */
declare const WORKER_SOURCE: string;

const BLOCKED =
  "The checker cannot start, because this site or browser blocks WebAssembly or workers. Save the page, and open it " +
  "from your disk. A site's content security policy must allow 'wasm-unsafe-eval' and blob: workers.";

export class Stopped extends Error {}

/** The checker found fault with its input. */
export class Refused extends Error {
  constructor(readonly errors: Diagnostic[]) {
    super(errors.map((error) => [error.message, error.help].filter(Boolean).join(": ")).join("\n"));
  }
}

let compiled: Promise<WebAssembly.Module> | undefined;
let workerAddress: string | undefined;

async function compile(): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await unpack(byId("wasm", HTMLScriptElement).text, Infinity));
}

/** Answers one request at a time. A new one stops the one before it. */
export class Checker {
  private worker: Worker | undefined;
  private abandon: ((reason: Error) => void) | undefined;

  ask<C extends keyof Commands>(
    command: C,
    details: Commands[C][0],
    report?: (progress: Progress) => void,
  ): Promise<Commands[C][1]> {
    this.cancel();
    return new Promise((resolve, reject) => {
      this.abandon = reject;
      const isCurrent = (): boolean => this.abandon === reject;
      const block = (): void => {
        if (isCurrent()) this.stop(new Error(BLOCKED));
      };
      const receive = ({ data }: MessageEvent<Message>): void => {
        if (!isCurrent()) return;
        if (data.event === "crashed") {
          this.stop(new Error(data.message));
        } else if (data.event === "done" || data.event === "failed") {
          this.abandon = undefined;
          if (data.event === "done") resolve(data.result);
          else reject(new Refused(data.errors));
        } else {
          report?.(data);
        }
      };
      const send = async (): Promise<void> => {
        // The worker starts while the module compiles.
        workerAddress ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
        const worker = (this.worker ??= new Worker(workerAddress));
        worker.onmessage = receive;
        worker.onerror = block;
        const module = await (compiled ??= compile());
        if (isCurrent()) worker.postMessage({ module, request: { command, ...details } });
      };
      send().catch(block);
    });
  }

  /** Stops a request that is under way, and leaves an idle worker for the next. */
  cancel(): void {
    if (this.abandon) this.stop();
  }

  /** Ends the worker, since a page on a disk shares no memory through which to interrupt it. */
  stop(reason: Error = new Stopped()): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.abandon?.(reason);
    this.abandon = undefined;
  }
}

/** For a short errand, which must neither wait for other work nor stop it. */
export async function askAside<C extends keyof Commands>(command: C, details: Commands[C][0]): Promise<Commands[C][1]> {
  const checker = new Checker();
  try {
    return await checker.ask(command, details);
  } finally {
    checker.stop();
  }
}
