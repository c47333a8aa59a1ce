import { join } from "node:path";

/** The server of recording-server.mjs, with the interface of `createScriptedServer`. */
export function createRecordingServer(project, script) {
  const file = "servers/recording.json";
  const args = [join(import.meta.dirname, "recording-server.mjs"), project.write(file, script)];
  return {
    command: [process.execPath, ...args],
    entry: { command: process.execPath, args },
    rewrite: (next) => project.write(file, next),
    /** The text of each request with this method. */
    listRequests: (method) =>
      (project.exists(`${file}.journal`) ? project.read(`${file}.journal`) : "")
        .split("\n")
        .filter((line) => line && JSON.parse(line).method === method),
  };
}
