import { readFileSync } from "node:fs";
import { parseSync, Visitor } from "oxc-parser";

const SDK_FILE = /@modelcontextprotocol[\\/](?:core|client)[\\/]dist[\\/](?:schemas|auth|src)-[\w-]+\.mjs$/;
const SCHEMA_NAME = /Schema(?:\$\d+)?$/;
const SCHEMA_EXPRESSION = /^(?:z|\w+Schema(?:\$\d+)?)\.(?!parse|safeParse)\w+\(/;

/**
 * An esbuild plugin that builds each of the SDK's Zod schemas on first use. The SDK builds several hundred when it loads
 * and connects, but a command uses few of them.
 */
export const deferSchemasPlugin = {
  name: "defer-schemas",
  setup(bundler) {
    bundler.onLoad({ filter: SDK_FILE }, ({ path }) => ({ contents: deferSchemas(path, readFileSync(path, "utf8")) }));
  },
};

function deferSchemas(path, source) {
  const insertions = [];
  const visitor = new Visitor({
    VariableDeclaration({ kind, declarations: [{ id, init }] }) {
      if (kind === "const" && SCHEMA_NAME.test(id.name) && SCHEMA_EXPRESSION.test(source.slice(init?.start, init?.end)))
        insertions.push([init.start, "deferValue(() => "], [init.end, ")"]);
    },
  });
  visitor.visit(parseSync(path, source).program);
  insertions.sort(([first], [second]) => first - second);
  const segments = insertions.map(
    ([index, text], position) => source.slice(insertions[position - 1]?.[0] ?? 0, index) + text,
  );
  return `${segments.join("")}${source.slice(insertions.at(-1)?.[0] ?? 0)}\n${deferValue}`;
}

// Its text is added to each file.
function deferValue(createValue) {
  let value;
  const getValue = () => (value ??= createValue());
  return new Proxy(
    {},
    {
      get: (_, key) => getValue()[key],
      has: (_, key) => key in getValue(),
      set: (_, key, item) => Reflect.set(getValue(), key, item),
      getPrototypeOf: () => Object.getPrototypeOf(getValue()),
    },
  );
}
