import { describeError, McpinError } from "../../runtime/errors.ts";
import { acquireFileLock } from "../../runtime/stdio/file-lock.ts";

/** Serializes the commands that read and then write some projects' files. A dry run writes nothing, and takes no lock. */
export async function lockProjects(projectFiles: readonly string[], dryRun = false): Promise<Disposable> {
  using locks = new DisposableStack();
  // One order for all processes prevents a deadlock.
  for (const path of dryRun ? [] : projectFiles.toSorted()) {
    const release = await acquireFileLock(path).catch((error: unknown) => {
      throw new McpinError("write_failed", `Could not lock ${path}, so no file was changed: ${describeError(error)}`, {
        path,
      });
    });
    locks.defer(release);
  }
  return locks.move();
}
