/** Runs one request in the wasm module. It needs no browser, so the tests run it in Node too. */

import type { Commands, Reply, Request } from "../protocol";

export type AnyRequest = Request<keyof Commands>;
export type Message = Reply<keyof Commands> | { event: "crashed"; message: string };

interface Exports {
  memory: WebAssembly.Memory;
  allocate: (length: number) => number;
  answer: (pointer: number, length: number) => void;
}

/** wasm hands over its 32-bit numbers as signed. */
function unsigned(word: number): number {
  return word >>> 0;
}

function crash(cause: unknown): Message {
  const detail = cause instanceof Error ? cause.message : String(cause);
  const isStackFull = /call stack|too much recursion/i.test(detail);
  const message = isStackFull
    ? "The browser's stack is full, so this has no answer. Nest or recurse less deeply, or use the mexcheck command."
    : `The checker crashed (${detail}), so this has no answer. It may have run out of memory: try a smaller case.`;
  return { event: "crashed", message };
}

/** The last message sent is `done`, `failed` or `crashed`. A panic spoils an instance, so each request has its own. */
export async function answer(
  module: WebAssembly.Module,
  request: AnyRequest,
  send: (message: Message) => void,
): Promise<void> {
  // Held back until the call returns, so that a crash on the way out is not hidden.
  let last = crash("it ended without a reply");
  try {
    const emit = (pointer: number, length: number): void => {
      const bytes = new Uint8Array(checker.memory.buffer, unsigned(pointer), unsigned(length));
      const reply = JSON.parse(new TextDecoder().decode(bytes)) as Message;
      if (reply.event === "done" || reply.event === "failed") last = reply;
      else send(reply);
    };
    const instance = await WebAssembly.instantiate(module, { host: { now: (): number => performance.now(), emit } });
    const checker = instance.exports as unknown as Exports;
    const bytes = new TextEncoder().encode(JSON.stringify(request));
    const pointer = checker.allocate(bytes.length);
    new Uint8Array(checker.memory.buffer, unsigned(pointer), bytes.length).set(bytes);
    checker.answer(pointer, bytes.length);
  } catch (cause) {
    last = crash(cause);
  }
  send(last);
}
