/// <reference types="node" />
import type { JSONRPCMessage } from "@modelcontextprotocol/client";
import { encodeBigNumbersInMessage } from "../core/big-numbers.ts";
import { isJsonObject } from "../core/json.ts";
import { createLineSplitter, LINE_FEED, type LineSplitter } from "../core/line-splitter.ts";
import { normalizeMessage } from "../core/normalize-message.ts";
import { createParseErrorResponse } from "../core/responses.ts";

const VERSION_KEY = '"jsonrpc"';
// Bounds the search for a message after a banner, which would otherwise be quadratic.
const MAX_PARSE_ATTEMPTS = 32;

export interface MessageHandlers {
  onMessage(message: JSONRPCMessage): void;
  /** Receives output that is not a JSON-RPC message, such as a banner or log lines. */
  onNonProtocolOutput(text: string): void;
  onOverflow(): void;
}

/** Splits a server's stdout into JSON-RPC messages, in linear time. */
export function createMessageReader(handlers: MessageHandlers): LineSplitter {
  // Consecutive log lines of one chunk are emitted together, so that they are redacted and written once.
  let pendingOutput = "";

  function emitOutput(): void {
    if (pendingOutput) handlers.onNonProtocolOutput(pendingOutput);
    pendingOutput = "";
  }

  const splitter = createLineSplitter({
    onLine(bytes) {
      const { output, messages } = parseLine(bytes.toString());
      if (output.trim()) pendingOutput += `${output}\n`;
      for (const message of messages) {
        emitOutput();
        handlers.onMessage(message);
      }
    },
    onOverflow: () => handlers.onOverflow(),
  });
  return {
    push(bytes) {
      const start = bytes.indexOf(LINE_FEED) + 1;
      const end = start > 0 ? bytes.lastIndexOf(LINE_FEED) + 1 : 0;
      // Complete lines without any message do not need to be split.
      if (start < end && !bytes.includes(VERSION_KEY, start)) {
        splitter.push(bytes.subarray(0, start));
        pendingOutput += bytes.toString("utf8", start, end);
        splitter.push(bytes.subarray(end));
      } else splitter.push(bytes);
      emitOutput();
    },
    flush() {
      splitter.flush();
      emitOutput();
    },
  };
}

function parseLine(line: string): { output: string; messages: JSONRPCMessage[] } {
  // A failed `JSON.parse` costs far more than these checks, and a server may log thousands of lines a second.
  if (!line.includes(VERSION_KEY)) return { output: line, messages: [] };
  let start = "}]".includes(line.trimEnd().slice(-1)) ? 0 : -1;
  // A banner without a line feed shares its line with the first message.
  for (let attempt = 0; start !== -1 && attempt < MAX_PARSE_ATTEMPTS; attempt++) {
    const messages = parseMessages(line.slice(start));
    if (messages) return { output: line.slice(0, start), messages };
    start = line.includes(VERSION_KEY, start) ? line.indexOf("{", start + 1) : -1;
  }
  const errorResponse = createParseErrorResponse(line);
  return { output: line, messages: errorResponse ? [errorResponse] : [] };
}

function parseMessages(text: string): JSONRPCMessage[] | undefined {
  if (!/^\s*(?:\[\s*)?\{/.test(text)) return undefined;
  let parsed: unknown;
  try {
    parsed = encodeBigNumbersInMessage(JSON.parse(text), text);
  } catch {
    return undefined;
  }
  const values: unknown[] = Array.isArray(parsed) ? parsed : [parsed];
  if (!values.every((value) => isJsonObject(value) && value["jsonrpc"] === "2.0")) return undefined;
  return values.map((value) => normalizeMessage(value) as JSONRPCMessage);
}
