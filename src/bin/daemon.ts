import { dirname } from "node:path";
import { loadCommands } from "./load-commands.ts";

const directory = process.argv[2] as string;
const { exports: commands, saveCodeCache, loadSdk } = loadCommands("daemon", () => dirname(directory));
// Later, an upgrade may have replaced the file, and the daemon's heap flags would invalidate its code cache.
loadSdk();
void commands.startDaemon(directory, saveCodeCache);
