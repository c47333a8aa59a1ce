import { hash } from "node:crypto";

export const NAME_SEPARATOR = "__";

// Providers allow 64 characters, and clients prepend as many as "mcp__mcpin__".
const MAX_NAME_LENGTH = 52;
const MAX_PREFIX_LENGTH = 24;
const HASH_LENGTH = 8;

/** The part of a qualified name before the first separator. It depends on `server` alone. */
export function getServerPrefix(server: string): string {
  const slug = server
    .replace(/[^A-Za-z\d-]+/g, "_")
    .replace(/_$/, "")
    .replace(/^(?![A-Za-z])/, "s");
  return slug === server && slug.length <= MAX_PREFIX_LENGTH ? slug : appendHash(slug, server, MAX_PREFIX_LENGTH);
}

/** `<prefix>__<name>`, which every provider accepts. A name that had to be changed ends with a hash of the original. */
export function qualifyName(prefix: string, name: string): string {
  const slug = name.replace(/[^\w-]+/g, "_");
  const maxLength = MAX_NAME_LENGTH - prefix.length - NAME_SEPARATOR.length;
  return (
    prefix + NAME_SEPARATOR + (slug === name && slug.length <= maxLength ? slug : appendHash(slug, name, maxLength))
  );
}

function appendHash(slug: string, original: string, maxLength: number): string {
  return `${slug.slice(0, maxLength - HASH_LENGTH - 1)}-${hash("sha256", JSON.stringify(original)).slice(0, HASH_LENGTH)}`;
}
