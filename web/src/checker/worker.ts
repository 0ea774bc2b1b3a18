/** The worker's whole script. */

import { answer, type AnyRequest } from "./instance";

self.onmessage = ({ data }: MessageEvent<{ module: WebAssembly.Module; request: AnyRequest }>): void => {
  void answer(data.module, data.request, (message) => self.postMessage(message));
};
