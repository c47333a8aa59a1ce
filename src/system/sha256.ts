/** The hexadecimal SHA-256 of `text`. node:crypto loads on first use, because that takes longer than reading a lock. */
export function hashSha256(text: string): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", text);
}
