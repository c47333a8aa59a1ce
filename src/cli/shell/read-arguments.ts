import { isUtf8 } from "node:buffer";
import { resolve } from "node:path";
import type { Readable } from "node:stream";
import { raceWithAbort } from "../../runtime/core/abort.ts";
import { type JsonObject, MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from "../../runtime/core/json.ts";
import { describeError, isMcpinError, McpinError } from "../../runtime/errors.ts";
import type { Context } from "../context.ts";
import { parseJsonObject } from "./exact-json.ts";
import { type Pair, splitPair } from "./key-values.ts";

const STREAM_PATH = /^(?:-|\/dev\/stdin|\/(?:dev|proc\/self)\/fd\/\d+)$/;

/** Reads a command line's tool arguments: one JSON object, or pairs whose values are not yet coerced. */
export async function readArguments(argv: readonly string[], context: Context): Promise<JsonObject | Pair[]> {
  const [firstToken = ""] = argv;
  if (firstToken === "-" || /^\s*[{[]/.test(firstToken)) {
    if (argv.length > 1)
      throw new McpinError(
        "invalid_input",
        `Expected one quoted JSON object or key=value pairs, got "${argv[1]}" after the JSON.`,
      );
    return parseJsonObject(firstToken === "-" ? await readInputText("-", context) : firstToken, "The arguments");
  }
  const parsedPairs = argv.map(splitPair);
  if (parsedPairs.filter(({ isFile, text }) => isFile && text === "-").length > 1)
    throw new McpinError("invalid_input", "Only one argument can come from stdin.");
  const pairs: Pair[] = [];
  for (const { key, text, isFile } of parsedPairs)
    pairs.push([key, isFile ? await readInputText(text, context) : text]);
  return pairs;
}

/** Yields the chunks of `input` until `signal` aborts, then destroys the stream so that the process can exit. */
export async function* readChunks(input: Readable, signal: AbortSignal): AsyncGenerator<Buffer> {
  const chunks: AsyncIterator<Buffer> = input[Symbol.asyncIterator]();
  try {
    for (;;) {
      const { done, value } = await raceWithAbort(chunks.next(), signal);
      if (done) return;
      yield value;
    }
  } finally {
    input.destroy();
  }
}

/** Throws for invalid UTF-8, which `toString` would replace silently. A byte order mark is preserved. */
export function decodeText(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new Error("it is not UTF-8 text");
  return bytes.toString();
}

async function readInputText(file: string, context: Context): Promise<string> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  try {
    const input = file === "-" ? context.stdin : context.openFile(resolve(context.cwd, file));
    for await (const chunk of readChunks(input, context.signal)) {
      byteCount += chunk.length;
      if (byteCount > MAX_MESSAGE_BYTES) throw new Error(MESSAGE_TOO_LARGE);
      chunks.push(chunk);
    }
    // A command that failed earlier in the pipeline leaves its pipe empty, and the tool must not run with that value.
    if (byteCount === 0 && STREAM_PATH.test(file))
      throw new Error("it is empty, so nothing was sent. To send an empty string, write key= instead.");
    return decodeText(Buffer.concat(chunks));
  } catch (error) {
    if (isMcpinError(error)) throw error;
    throw new McpinError(
      "invalid_input",
      `Could not read ${file === "-" ? "stdin" : `"${file}"`}: ${describeError(error)}`,
    );
  }
}
