/// <reference types="node" />

// File tracers, such as those of Next.js and Vercel, follow imports of these modules. For a path that is known only at
// run time they copy the whole project into the build output. They cannot follow this call, and unlike an ignore
// comment it survives bundling and minification.
const loadBuiltinModule = (id: string): unknown => Reflect.apply(process.getBuiltinModule, process, [id]);

export const fs = loadBuiltinModule("node:fs") as typeof import("node:fs");
export const path = loadBuiltinModule("node:path") as typeof import("node:path");

/** A function, so that code which only reads a config does not load the module. */
export function loadChildProcess(): typeof import("node:child_process") {
  return loadBuiltinModule("node:child_process") as typeof import("node:child_process");
}
