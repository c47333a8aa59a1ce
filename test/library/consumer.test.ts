import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { createProjectWithMcpin } from "../support/package.ts";
import { getInstalledPath } from "../support/project.ts";
import { createScriptedServer } from "../support/servers.ts";

test("both entry points compile with every declaration checked, and `await using` ends the server", async () => {
  const project = createProjectWithMcpin({
    compilerOptions: { skipLibCheck: false, types: ["node"], lib: ["ES2022"] },
  });
  symlinkSync(getInstalledPath("zod3"), project.path("node_modules/zod3"), "junction");
  const { entry } = createScriptedServer(project);
  project.write(
    "main.ts",
    `import { connect, type ErrorCode, isMcpinError, resultToText } from "mcpin";

    async function getServerPid(): Promise<number> {
      await using server = await connect(${JSON.stringify(entry)});
      const code: ErrorCode | false = await server.call("nothing").then(() => false, (error) => isMcpinError(error) && error.code);
      console.log(code);
      return JSON.parse(resultToText(await server.call("whoami"))).pid;
    }
    const pid = await getServerPid();
    try {
      process.kill(pid, 0);
    } catch {
      console.log("ended");
    }`,
  );
  project.write(
    "score.ts",
    `import { exactSchemas, McpVoice } from "mcpin/tutti";
    import type { ZodType } from "zod3";

    interface Run { session_id: string; agent_name: string }
    interface Voice {
      name: string;
      description?: string;
      required_permissions: ("network" | "filesystem" | "shell" | "browser")[];
      tools: {
        name: string;
        description: string;
        parameters: ZodType<unknown, any, any>;
        execute(input: unknown, context: Run & { user_id?: string }): Promise<{ content: string; is_error?: boolean }>;
        destructive?: boolean;
      }[];
      setup?(context: Run): Promise<void>;
      teardown?(): Promise<void>;
    }
    interface Chat { messages: unknown[]; tools?: { name: string; description: string; input_schema: Record<string, unknown> }[] }

    const notes = new McpVoice({ server: "notes", bind: { owner: (context) => context.user_id, tags: ["a"] } });
    export const voice: Voice = notes;
    export const hook: (context: Run & { turn: number }, request: Chat) => Promise<Chat> = exactSchemas(notes);`,
  );
  expect(await project.runCompiler()).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  expect(await project.startNode(["main.js"]).done).toEqual({ code: 0, stdout: "usage\nended\n", stderr: "" });
});
