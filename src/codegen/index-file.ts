import type { Lock, ToolNames } from "../lock/lock.ts";
import { renderObject, renderPropertyKey, renderString } from "./literals.ts";
import { createModuleWriter, type GeneratedFile, type Layout } from "./module-writer.ts";
import { PURE } from "./zod/zod-module.ts";

/** A tool without a `key` is excluded by the filters, so it is in neither tool set. */
type IndexedTool = Omit<ToolNames, "key"> & { key: string | undefined };

export interface IndexContents extends Pick<Lock, "export" | "instructions"> {
  tools: readonly IndexedTool[];
}

/** A server's `index.ts`: each tool and its input schema, the tool sets, and the instructions. */
export function generateIndexFile({ export: stem, instructions, tools }: IndexContents, layout: Layout): GeneratedFile {
  const hasTools = tools.some(({ key }) => key !== undefined);
  const writer = createModuleWriter(layout);
  writer.importRuntime([...(hasTools ? ["asGetter"] : []), "type InjectedClient"], "connection");
  if (tools.length > 0) writer.importSibling(["getMcpClient"], "client");
  for (const tool of tools) writer.importSibling([`${tool.export}ToolWithClient`], tool.file);
  const renderToolSet = (renderTool: (tool: IndexedTool) => string): string =>
    renderObject(
      tools.flatMap((tool) => (tool.key === undefined ? [] : `${renderPropertyKey(tool.key)}: ${renderTool(tool)}`)),
    );
  return writer.finishFile([
    tools.map((tool) => writer.renderReexport(`${tool.export}InputSchema`, tool.file)).join("\n"),
    tools
      .map((tool) => `export const ${tool.export}Tool = ${PURE} ${tool.export}ToolWithClient(getMcpClient);`)
      .join("\n"),
    `export const ${stem}Tools = ${renderToolSet((tool) => `${tool.export}Tool`)};`,
    `export const ${stem}ToolsWithClient = (${hasTools ? "" : "_"}client: InjectedClient) => (${renderToolSet((tool) => `${tool.export}ToolWithClient(asGetter(client))`)});`,
    `export const ${stem}Instructions = ${instructions ? renderString(instructions.toWellFormed()) : "undefined"};`,
  ]);
}
