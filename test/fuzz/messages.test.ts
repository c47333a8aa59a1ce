import { PassThrough, Readable } from "node:stream";
import { isJSONRPCRequest } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { runAuditCommand } from "../../src/cli/audit/audit.ts";
import { getSegmentPath } from "../../src/observability/segments.ts";
import { readTraceEnvironment } from "../../src/observability/trace-environment.ts";
import { handleRateLimits } from "../../src/runtime/http/rate-limit.ts";
import { addCookieJar } from "../../src/runtime/http-fetch/cookies.ts";
import { matchesRegex } from "../../src/runtime/schema/match-pattern.ts";
import { readBody } from "../../src/serve/http/read-body.ts";
import { parseMessage } from "../../src/serve/parse-message.ts";
import { createProject } from "../support/project.ts";
import { assertHandlesInputs, joinTokens, mutateJson, mutateText, TIMEOUT_MS } from "./support.ts";

vi.setConfig({ testTimeout: TIMEOUT_MS });

// The fetch functions are stubs, so nothing connects to it.
const ORIGIN = "http://127.0.0.1";

test("an HTTP body gets an error response, or is a message that the SDK dispatches", async () => {
  const _meta = { progressToken: 1, "io.modelcontextprotocol/related-task": { taskId: "t" } };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "é", arguments: { a: 1.5 }, _meta } };
  const bodies = fc.oneof(
    mutateJson(call).map((message) => JSON.stringify(message)),
    mutateText(JSON.stringify(call), [...'{}[]",:\\', "1e999", "12345678901234567890", "-0.0"]),
  );
  await assertHandlesInputs(fc.tuple(bodies, fc.nat(200)), async ([text, splitIndex]) => {
    const bytes = Buffer.from(text);
    const request = Readable.from([bytes.subarray(0, splitIndex), bytes.subarray(splitIndex)]);
    const body = await readBody(Object.assign(request, { headers: { "content-type": "application/json" } }) as never);
    expect(body).toBe(text);
    const outcome: any = parseMessage(body);
    if (outcome.errorResponse) expect([-32700, -32600]).toContain(outcome.errorResponse.error.code);
    else if ("method" in outcome.message && "id" in outcome.message)
      expect(isJSONRPCRequest(outcome.message)).toBe(true);
  });
});

test("a cookie is returned without its attributes", async () => {
  const headers = joinTokens([
    "a",
    "=",
    "; Max-Age=",
    "; Expires=",
    "-1",
    "9e9",
    " ",
    ",",
    '"',
    "é",
    "\t",
    "__proto__",
  ]);
  await assertHandlesInputs(fc.array(headers, { maxLength: 3 }), async (cookies) => {
    const send = addCookieJar(async (_url, init) => {
      expect(new Headers(init?.headers).get("cookie") ?? "").not.toMatch(/Max-Age|Expires/);
      return new Response(null, { headers: cookies.map((cookie) => ["set-cookie", cookie]) });
    }, ORIGIN);
    await send(ORIGIN);
    await send(ORIGIN);
  });
});

test("Retry-After is a finite delay or is ignored", async () => {
  const headers = joinTokens(["0", "1", ".", "-", " ", "e", "9".repeat(200), "Wed, 21 Oct 2099 07:28:00 GMT"]);
  await assertHandlesInputs(
    headers,
    async (header) => {
      const respond = async () => new Response(null, { status: 429, headers: { "retry-after": header } });
      const send = handleRateLimits(respond, { timeoutMs: 0 } as never, () => true);
      const error = await send(ORIGIN, { headers: { accept: "text/event-stream" } }).catch((caught) => caught);
      expect(error.httpStatus).toBe(429);
      expect(error.retryAfterMs ?? 0).toSatisfy((delayMs) => Number.isFinite(delayMs) && delayMs >= 0);
    },
    { examples: ["9".repeat(400)] },
  );
});

test("only a well-formed TRACEPARENT is passed on", async () => {
  const values = mutateText(`00-${"a".repeat(32)}-${"b".repeat(16)}-01`, ["0", "ff", "-", "G", "\n", "é"]);
  await assertHandlesInputs(values, (value) => {
    if (readTraceEnvironment({ TRACEPARENT: value }))
      expect(value.split("-", 4).map((field) => Buffer.from(field, "hex").length)).toEqual([1, 16, 8, 1]);
  });
});

test("`mcpin audit` prints or skips any line", async () => {
  const project = createProject();
  const record = { time: "t", entryPoint: "cli", server: "s", tool: "t", outcome: "ok", durationMs: 1, arguments: {} };
  const lines = fc.oneof(
    mutateJson(record).map((value) => JSON.stringify(value)),
    mutateText(JSON.stringify(record), [...'{}"\n\0']),
  );
  const [stdout, stderr] = [new PassThrough().resume(), new PassThrough().resume()];
  const context = {
    env: { MCPIN_HOME: project.root },
    cwd: project.root,
    stdout,
    stderr,
    signal: new AbortController().signal,
  };
  const checkLog = async (log) => {
    project.write(getSegmentPath("audit", 1), log.join("\n"));
    expect(await runAuditCommand({} as never, context as never)).toBe(0);
  };
  await assertHandlesInputs(fc.array(lines), checkLog, {
    runCount: 50,
    examples: [['{"tool":{"toString":1},"durationMs":{"toString":1}}']],
  });
});

test("a pattern matches as the native engine does, or is undecided", async () => {
  const tokens = [
    ..."ab()[]|*+?^$.-\\",
    "(?:",
    "(?=",
    "(?<!",
    "(?<n>",
    "(?i:",
    "{2}",
    "{1,}",
    "\\1",
    "\\b",
    "\\p{L}",
    "(a+)+",
  ];
  await assertHandlesInputs(fc.tuple(joinTokens(tokens), joinTokens([..."abA -"])), ([pattern, text]) => {
    const result = matchesRegex(pattern, text);
    let expected: boolean;
    try {
      expected = new RegExp(pattern, "u").test(text);
    } catch {
      return;
    }
    expect(result ?? expected).toBe(expected);
  });
});
