import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { SUBSCHEMA_KEYWORDS } from "../runtime/schema/subschemas.ts";

const DEFAULT_BASE_URI = "mcpin://schema/root";
const LEGACY_MAP_KEYWORDS = ["definitions", "dependencies"];

/** A schema resource: the root, or a subschema with an `$id`. */
export interface Resource {
  uri: string;
  root: JsonObject;
  anchors: Map<string, JsonObject>;
  dynamicAnchors: Map<string, JsonObject>;
}

export interface ReferenceIndex {
  /** The resource that a subschema belongs to. */
  getResource(schema: unknown): Resource | undefined;
  /** Resolves a reference. Throws if its target does not exist or is in an external document. */
  resolve(reference: string, baseResource: Resource): { target: unknown; resource: Resource; fragment: string };
}

/** Indexes the `$id`s and anchors of a schema of any draft. Nothing is ever fetched. */
export function indexReferences(root: JsonObject): ReferenceIndex {
  const resources = new Map<string, Resource>();
  const resourcesBySchema = new Map<unknown, Resource>();
  const idKeyword = /draft-0[34]/.test(String(root["$schema"])) ? "id" : "$id";

  function visitSchema(schema: unknown, parent: Resource | undefined): void {
    if (!isJsonObject(schema)) return;
    const id = schema[idKeyword];
    const { uri, fragment } = resolveUri(typeof id === "string" ? id : "", parent?.uri ?? DEFAULT_BASE_URI);
    const resource =
      uri === parent?.uri ? parent : { uri, root: schema, anchors: new Map(), dynamicAnchors: new Map() };
    if (!resources.has(uri)) resources.set(uri, resource);
    resourcesBySchema.set(schema, resource);
    const dynamicAnchor = schema["$recursiveAnchor"] === true ? "" : schema["$dynamicAnchor"];
    if (typeof dynamicAnchor === "string") resource.dynamicAnchors.set(dynamicAnchor, schema);
    for (const anchor of [fragment, schema["$anchor"], dynamicAnchor]) {
      if (typeof anchor === "string" && anchor) resource.anchors.set(anchor, schema);
    }
    for (const child of listSubschemas(schema)) visitSchema(child, resource);
  }
  visitSchema(root, undefined);

  return {
    getResource: (schema) => resourcesBySchema.get(schema),
    resolve(reference, baseResource) {
      const { uri, fragment } = resolveUri(reference, baseResource.uri);
      const resource = uri === baseResource.uri ? baseResource : resources.get(uri);
      if (!resource)
        throw new Error(`it refers to the external document ${reference}, and external references are never fetched`);
      const target =
        fragment === "" || fragment.startsWith("/")
          ? resolvePointer(resource.root, fragment)
          : resource.anchors.get(fragment);
      if (target === undefined) throw new Error(`its reference ${reference} cannot be resolved`);
      return { target, resource: resourcesBySchema.get(target) ?? resource, fragment };
    },
  };
}

function listSubschemas(schema: JsonObject): unknown[] {
  return Object.entries(schema).flatMap(([keyword, value]) => {
    const layout = LEGACY_MAP_KEYWORDS.includes(keyword) ? "named" : SUBSCHEMA_KEYWORDS.get(keyword);
    if (layout === "named") return isJsonObject(value) ? Object.values(value) : [];
    return layout || keyword === "additionalItems" ? value : [];
  });
}

function resolveUri(reference: string, base: string): { uri: string; fragment: string } {
  const [path = "", ...fragmentParts] = reference.split("#");
  const uri = path === "" ? base : URL.canParse(path, base) ? new URL(path, base).href : path;
  // Schema generators often leave a literal percent sign unescaped.
  return { uri, fragment: fragmentParts.join("#").replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent) };
}

function resolvePointer(root: JsonObject, pointer: string): unknown {
  let node: unknown = root;
  for (const segment of pointer.split("/").slice(1)) {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    node =
      typeof node === "object" && node !== null && Object.hasOwn(node, key) ? (node as JsonObject)[key] : undefined;
  }
  return node;
}
