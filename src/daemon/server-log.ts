import type { Secrets } from "../runtime/core/secrets.ts";
import { appendLog } from "./log.ts";
import { createRedactor, type Redactor } from "./redact-stream.ts";

const WRITE_DELAY_MS = 10;
const MAX_BUFFERED_LENGTH = 64 * 1024;

/** Opens a server's log at `path`. Output is batched, since a server that writes line by line would cost a file append per line. */
export function openServerLog(path: string, secrets: Secrets): Redactor {
  const redactor = createRedactor(secrets, (text) => appendLog(path, text));
  let bufferedText = "";
  let timer: NodeJS.Timeout | undefined;

  function writeBufferedText(): void {
    clearTimeout(timer);
    timer = undefined;
    redactor.write(bufferedText);
    bufferedText = "";
  }

  return {
    write(text) {
      bufferedText += text;
      if (bufferedText.length >= MAX_BUFFERED_LENGTH) writeBufferedText();
      else timer ??= setTimeout(writeBufferedText, WRITE_DELAY_MS).unref();
    },
    flush() {
      writeBufferedText();
      redactor.flush();
    },
  };
}
