import { once } from "node:events";
import { isUrl } from "../../config/declaration.ts";
import { requireDeclaration } from "../../config/find-server.ts";
import { readAuditLog } from "../../observability/read-audit-log.ts";
import { getAuditDirectory } from "../../observability/segments.ts";
import { raceWithAbort } from "../../runtime/core/abort.ts";
import type { JsonObject } from "../../runtime/core/json.ts";
import { getMcpinHome } from "../../system/home.ts";
import { toSingleLine } from "../../text/visible-text.ts";
import { type Context, createSearch, formatCount, type GlobalOptions, print, printNotice } from "../context.ts";

export interface AuditRequest extends GlobalOptions {
  server: string | undefined;
}

export async function runAuditCommand(request: AuditRequest, context: Context): Promise<number> {
  const directory = getAuditDirectory(getMcpinHome(context.env, context.cwd));
  // A name need not be declared any more. A URL is recorded without its secrets.
  const server =
    request.server && isUrl(request.server)
      ? requireDeclaration(request.server, createSearch(request, context)).name
      : request.server;
  const formatLine = request.json ? (record: JsonObject): string => JSON.stringify(record) : formatRecord;
  let recordCount = 0;
  for await (const { path, records, invalidLineCount } of readAuditLog(directory)) {
    if (invalidLineCount > 0)
      printNotice(context, `mcpin: Skipped ${formatCount(invalidLineCount, "invalid line")} in ${path}.`);
    const selected = server === undefined ? records : records.filter((record) => record["server"] === server);
    if (selected.length > 0) print(context, selected.map(formatLine).join("\n"));
    recordCount += selected.length;
    if (context.stdout.writableNeedDrain) await raceWithAbort(once(context.stdout, "drain"), context.signal);
  }
  if (recordCount === 0 && !request.json)
    printNotice(context, `No calls${server === undefined ? "" : ` to "${server}"`} are recorded in ${directory}.`);
  return 0;
}

function formatRecord({ time, entryPoint, server, tool, outcome, durationMs, ...values }: JsonObject): string {
  const formatField = (value: unknown): string =>
    toSingleLine(typeof value === "object" ? JSON.stringify(value) : String(value));
  return [
    formatField(time),
    formatField(entryPoint).padEnd(7),
    formatField(outcome).padEnd(15),
    `${typeof durationMs === "number" ? durationMs.toFixed(1) : "?"} ms`.padStart(10),
    `${formatField(server)} ${formatField(tool)}`,
    ...Object.entries(values).map(([key, value]) => `${formatField(key)}=${JSON.stringify(value)}`),
  ].join("  ");
}
