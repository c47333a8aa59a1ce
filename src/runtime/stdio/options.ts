import type { ConnectContext } from "../session/session.ts";

export type PackageManager = "npm" | "uv";

/** A package manager's lockfile: npm's `package-lock.json`, or uv's `requirements.txt` with hashes. */
export interface Lockfile {
  manager: PackageManager;
  text: string;
}

/** Installs the locked packages if necessary, and replaces a package runner's command by the installed executable. */
export type PackageLock = (options: StdioOptions, context: ConnectContext) => Promise<StdioOptions>;

export interface StdioOptions {
  command: string;
  args?: readonly string[] | undefined;
  /** Variables that the server receives in addition to the base environment. */
  env?: Readonly<Record<string, string>> | undefined;
  /** The server's working directory. Default: the project root. */
  cwd?: string | undefined;
  /** A path or file URL inside the project. The root is `MCPIN_ROOT`, or its nearest ancestor directory with `mcpin.json`. */
  projectFile?: string | undefined;
  /** From `createPackageLock`. With it, `command` is a package runner such as `npx`, and is not run. */
  packageLock?: PackageLock | undefined;
  /** The source of the base environment. Default: `process.env`. */
  parentEnv?: Readonly<Record<string, string | undefined>> | undefined;
  /** The server's umask. Default: the umask of this process. */
  umask?: number | undefined;
  /** Receives the server's stderr, and the non-protocol output on its stdout. */
  onLog?: ((text: string) => void) | undefined;
  /** Receives a progress message when the locked packages have to be installed first. */
  onInstall?: ((message: string) => void) | undefined;
  /** Receives the process id each time the server is spawned. */
  onSpawn?: ((pid: number) => void) | undefined;
}
