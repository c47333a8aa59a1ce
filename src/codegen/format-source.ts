import { randomUUID } from "node:crypto";

/** Formats several modules in one call, because each call costs several times as much as formatting a tool's file. */
export async function formatSources(sources: readonly string[]): Promise<string[]> {
  // Server text cannot contain a random separator.
  const separator = `\n// ${randomUUID()}\n`;
  return (await formatSource(sources.join(`\n${separator}`))).split(separator);
}

/** Formats generated TypeScript as Prettier would. */
export async function formatSource(source: string): Promise<string> {
  const { format } = await import("oxfmt");
  const { code, errors } = await format("generated.ts", source, { printWidth: 100, embeddedLanguageFormatting: "off" });
  if (errors.length > 0) throw new Error(`mcpin generated code that does not parse: ${errors[0]?.message}`);
  return code;
}
