import { hash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadEntry } from "../support/package.ts";
import { createProject } from "../support/project.ts";
import { expireTokens, listCredentialFiles, logIn, startRemoteServer } from "../support/remote-server.ts";

const mcpin = loadEntry("mcpin");

async function createTwoEntries() {
  const project = createProject();
  const remote = await startRemoteServer(project);
  project.write("mcpin.json", { mcpServers: { work: { url: remote.url }, personal: { url: remote.url } } });
  /** The user as whom the library calls `server`, or the error's code. */
  async function getUser(server) {
    const connection = await mcpin.connect(server, { cwd: project.root, env: project.env });
    onTestFinished(() => connection.close());
    return connection.call("echo").then(
      () => remote.calls.at(-1).user,
      (error) => error.code,
    );
  }
  return { project, remote, getUser };
}

test("each server name has its own account, and a bare URL uses one only if it is the only match", async () => {
  const { project, remote, getUser } = await createTwoEntries();
  await logIn(project, "work", "ada");
  expect([await getUser("personal"), await getUser(remote.url)]).toEqual(["sign_in_needed", "ada"]);

  await logIn(project, "personal", "bo");
  for (const name of ["work", "personal", "work"]) await project.runExpectingSuccess(["call", name, "echo"]);
  expect(remote.calls.slice(-3).map(({ user }) => user)).toEqual(["ada", "bo", "ada"]);
  // An inline server's name is a label, and selects no account.
  expect([await getUser(remote.url), await getUser({ name: "work", url: remote.url })]).toEqual(
    Array(2).fill("sign_in_needed"),
  );
  const stderr = expect.stringContaining("Several accounts");
  expect(await project.mcpin(["token", remote.url])).toMatchObject({ code: 4, stderr });
  expect(await project.mcpin(["logout", remote.url])).toMatchObject({ code: 2, stderr });

  await project.runExpectingSuccess(["logout", "work"]);
  expect([await getUser("work"), await getUser("personal")]).toEqual(["sign_in_needed", "bo"]);
});

test("a login by URL replaces no named account, and a name that was logged out does not adopt it", async () => {
  const { project, remote, getUser } = await createTwoEntries();
  await logIn(project, "work", "ada");
  await logIn(project, remote.url, "bo");
  expect([await getUser("work"), await getUser(remote.url)]).toEqual(["ada", "bo"]);
  await project.runExpectingSuccess(["logout", "work"]);
  expect([await getUser("work"), await getUser(remote.url)]).toEqual(["sign_in_needed", "bo"]);

  rmSync(project.path("mcpin.json"));
  const add = ["add", "--name", "work", "--lock-only", remote.url];
  expect((await project.mcpin(add)).stderr).toContain(`Run: mcpin login ${remote.url} --name work`);
  await logIn(project, remote.url, "cy", "--name", "work");
  await project.runExpectingSuccess(add);
  expect(await getUser("work")).toBe("cy");
});

test("a credential stored before accounts had names goes to exactly one name, and is refreshed once", async () => {
  const { project, remote, getUser } = await createTwoEntries();
  await logIn(project, "work", "ada");
  expireTokens(project, remote);
  // The file name and the keys that mcpin wrote when a URL had a single account.
  const [file] = listCredentialFiles(project);
  const { id, issuer, metadata, resource, client, scope, tokens } = JSON.parse(readFileSync(file, "utf8")).grant;
  const oldName = `${hash("sha256", `["${remote.url}",null,null]`).slice(0, 32)}.json`;
  rmSync(file);
  const grant = { id, issuer, metadata, resource, client, scope, tokens };
  writeFileSync(join(dirname(file), oldName), JSON.stringify({ grant }), { mode: 0o600 });

  const users = await Promise.all([getUser("work"), getUser("personal")]);
  expect(users.toSorted()).toEqual(["ada", "sign_in_needed"]);
  expect([await getUser("work"), await getUser("personal"), await getUser(remote.url)]).toEqual([...users, "ada"]);
  expect(remote.countRefreshes()).toBe(1);
  expect(listCredentialFiles(project).join()).not.toContain(oldName);
});

test("a cached catalog is shown only to the login that listed it", async () => {
  const { project } = await createTwoEntries();
  const countServersWithTools = async () =>
    (await project.mcpin(["search", "echo"])).stdout.match(/^(?:work|personal)\b.*\becho\b/gm)?.length ?? 0;
  await logIn(project, "work", "ada");
  await project.runExpectingSuccess(["list", "work"]);
  expect(await countServersWithTools()).toBe(1);
  await project.runExpectingSuccess(["logout", "work"]);
  expect(await countServersWithTools()).toBe(0);
});
