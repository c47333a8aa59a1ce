import { relative, sep } from "node:path";

/** Returns the relative path with forward slashes, so that it is identical on every platform. */
export function toPortablePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}
