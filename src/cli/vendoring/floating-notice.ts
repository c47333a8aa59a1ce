import { basename } from "node:path";
import type { Declaration, StdioEntry } from "../../config/declaration.ts";
import { findRunPackage } from "../../config/server-identity.ts";
import { parseRunnerCommand } from "../../runtime/stdio/package-runner.ts";
import { quoteShellArgument } from "../../text/visible-text.ts";

const REASON = "A lock pins definitions, not behaviour";
// Every other option of `docker run` takes a value.
const CONTAINER_SWITCHES =
  /^(?:-[ditPq]+|--(?:rm|init|interactive|tty|detach|privileged|read-only|publish-all|quiet|sig-proxy|no-healthcheck))$/;

/** A notice if a server without a package lock runs whichever version of a package or image is the newest. */
export async function getFloatingVersionNotice({
  name,
  entry,
  root,
  vendor,
}: Declaration): Promise<string | undefined> {
  if ("url" in entry) return undefined;
  const image = findImage(entry);
  if (image !== undefined && !/@sha256:|\$\{|:[^/]*(?:\d\.\d|[\da-f]{7})[^/]*$/.test(image))
    return `"${name}" runs the image ${image}, whose version floats. ${REASON}: give it a version tag or a digest in mcpin.json.`;

  const args = entry.args.flatMap((arg) => /^(--(?:package|from|spec))=(.*)/.exec(arg)?.slice(1) ?? arg);
  const run = findRunPackage({ command: entry.command, args });
  // To npm, 1.2 is a range. To Python's runners it is a version.
  const isPython = /^(?:uvx|pipx)\b/.test(basename(entry.command));
  const exact = isPython ? /^\d[\w.!+]*$/ : /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
  if (!run || run.version?.includes("${")) return undefined;
  const runner = parseRunnerCommand(entry.command, entry.args);
  if (runner && (await import("../../packages/project-copy.ts")).usesProjectCopy(entry, root, runner)) return undefined;
  const isExact = exact.test(run.version ?? "");
  const finding = `"${name}" runs ${args[run.index]}, whose ${isExact ? "dependencies float" : "version floats"}. ${REASON}`;
  const isOptedOut = vendor?.packageLock === false;
  if (runner && !isOptedOut && runner.unsupported === undefined)
    return `${finding}. To lock its packages, run: mcpin update ${quoteShellArgument(name)} --latest`;
  const obstacle = runner && !isOptedOut ? ` The argument "${runner.unsupported}" prevents a package lock.` : "";
  if (isExact) return obstacle ? `${finding}.${obstacle}` : undefined;
  return `${finding}: write ${run.name}${isPython ? "==" : "@"}<version> in mcpin.json.${obstacle}`;
}

function findImage({ command, args }: StdioEntry): string | undefined {
  if (!/^(?:docker|podman)(?:\.exe)?$/.test(basename(command)) || !args.includes("run")) return undefined;
  for (let index = args.indexOf("run") + 1; index < args.length; index++) {
    const arg = args[index] as string;
    if (!arg.startsWith("-")) return arg;
    if (/^(?:-\w|--[\w-]+)$/.test(arg) && !CONTAINER_SWITCHES.test(arg)) index++;
  }
  return undefined;
}
