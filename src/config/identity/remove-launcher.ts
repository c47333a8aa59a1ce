import { basename } from "node:path";
import { isRelativePath } from "../../runtime/stdio/project-root.ts";
import { isUrl } from "../declaration.ts";
import { findOperand, findOptionValue, getProgramName, matchLauncher } from "./arguments.ts";
import * as launchers from "./launchers.ts";
import { findInstalledPackage, joinPath, resolveScript } from "./paths.ts";
import { splitShellCommand } from "./shell-command.ts";

/** The command that a launcher runs. */
export interface Step {
  argv: string[];
  launcher?: string;
  options?: string[];
  directory?: string | undefined;
  /** Whether `argv[0]` is the server, and needs no path resolution. */
  isFinal?: boolean;
}

/** Returns `undefined` if `program` is not a launcher. */
export function removeLauncher(program: string, args: string[], cwd: string): Step | undefined {
  const name = getProgramName(program);
  const commandIndex = launchers.SHELL.test(name)
    ? args.findIndex((arg) => launchers.SHELL_COMMAND_OPTION.test(arg))
    : -1;
  if (commandIndex !== -1 && args.slice(0, commandIndex).every((arg) => /^(?:-|\/\w$)/.test(arg))) {
    const [commandLine = "", ...rest] = args.slice(commandIndex + 1);
    return name === "cmd" && rest.length > 0 ? { argv: [commandLine, ...rest] } : splitShellCommand(commandLine, rest);
  }
  if (name === "uv" && args[0] === "tool" && args[1] === "run") return removePackageRunner(args.slice(2));
  for (const [launcher, remove] of LAUNCHER_PARSERS) {
    const offset = matchLauncher(launcher, name, args);
    const step = offset === undefined ? undefined : remove(args.slice(offset), name, cwd);
    if (step?.argv[0] !== undefined) return step;
  }
  const installed = /[\\/]/.test(program) ? findInstalledPackage(joinPath(cwd, program)) : undefined;
  return installed && createInstalledStep(installed, args);
}

const LAUNCHER_PARSERS: [RegExp, (args: string[], name: string, cwd: string) => Step | undefined][] = [
  [launchers.PACKAGE_RUNNER, removePackageRunner],
  [launchers.INTERPRETER, removeInterpreter],
  [launchers.WRAPPER, removeWrapper],
  [
    launchers.SEPARATOR_WRAPPER,
    (args, launcher) => ({ launcher, argv: args.slice(args.indexOf("--") + 1 || Infinity) }),
  ],
  [launchers.REMOTE_BRIDGE, removeRemoteBridge],
  [launchers.CONTAINER_RUNTIME, removeContainerRuntime],
  [launchers.TASK_RUNNER, removeTaskRunner],
];

function removePackageRunner(args: string[]): Step {
  const index = findOperand(args, (option) => option === "-p" || launchers.OPTION_WITH_VALUE.test(option));
  const [operand, ...rest] = args.slice(index);
  if (operand === undefined) return { argv: [] };
  if (rest[0] === "--") rest.shift();
  const name = removeVersion(operand);
  const specifier = findOptionValue(args.slice(0, index), launchers.PACKAGE_OPTION);
  const packageName = specifier && !launchers.INTERPRETER.test(name) ? removeVersion(specifier) : name;
  return { argv: [packageName, ...(basename(packageName) === name || packageName === name ? [] : [name]), ...rest] };
}

function removeVersion(specifier: string): string {
  if (/^(?:git\+|github:)/.test(specifier)) return specifier.replace(/(?:\.git)?(?:[@#][^/]*)?$/, "");
  return /^(?:npm:|jsr:)?(@?\w[\w./-]*?)(?:$|[@=<>~![])/.exec(specifier)?.[1] ?? specifier;
}

function removeInterpreter(args: string[], name: string, cwd: string): Step {
  const launcher = name.replace(/[\d.]+$/, "");
  let index = findOperand(args);
  const option = args[index - 1] ?? "";
  const isInline = /^(?:-[mecp]|--eval)$/.test(option);
  // The operand may be the value of an option that is not known to take one.
  if (!isInline && /^-[^=]*$/.test(option) && !launchers.SCRIPT_EXTENSION.test(args[index] ?? ""))
    index = Math.max(
      index,
      args.findIndex((arg, argIndex) => argIndex > index && isScript(arg)),
    );
  const [script, ...rest] = args.slice(index);
  if (script === undefined) return { argv: [] };
  const options = args.slice(0, isInline ? index - 1 : index).filter((arg) => !launchers.SUBCOMMAND.test(arg));
  const step = { launcher, options, isFinal: true };
  if (isInline) return { ...step, argv: [option === "-m" ? script.replaceAll("_", "-") : script, ...rest] };
  if (/^(?:npm|jsr):/.test(script)) return { launcher, options, argv: [removeVersion(script), ...rest] };
  const path = isUrl(script) ? script : resolveScript(joinPath(cwd, script));
  const installed = findInstalledPackage(path);
  if (!installed) return { ...step, argv: [path, ...rest] };
  const installedStep = createInstalledStep(installed, rest);
  return { ...installedStep, launcher, options: [...options, ...(installedStep.options ?? [])] };
}

function isScript(arg: string): boolean {
  return !arg.startsWith("-") && launchers.SCRIPT_EXTENSION.test(arg);
}

// A package may contain several programs, so the file is compared too.
function createInstalledStep({ name, file }: { name: string; file: string }, args: string[]): Step {
  const isLauncher = LAUNCHER_PARSERS.some(([launcher]) => launcher.test(name));
  return { argv: [name, ...args], options: isLauncher ? [] : [file] };
}

function removeWrapper(args: string[], launcher: string, cwd: string): Step {
  const isSetting = (arg: string): boolean => /^(?:\w+=|[\d.]+[smh]?$)/.test(arg);
  const index = findOperand(args, (option) => option === "-u" || launchers.OPTION_WITH_VALUE.test(option), isSetting);
  const [command, ...rest] = args.slice(index);
  if (command === undefined) return { argv: [] };
  const directory = findOptionValue(args.slice(0, index), launchers.DIRECTORY_OPTION);
  // `uv --directory DIR run NAME` runs a program of that directory's project.
  const isLocal =
    directory !== undefined &&
    !LAUNCHER_PARSERS.some(([pattern]) => matchLauncher(pattern, command, rest) !== undefined);
  const program = isLocal ? joinPath(joinPath(cwd, directory), command) : command;
  return { launcher, directory, argv: [program, ...rest], isFinal: isLocal };
}

// Headers are credentials, which do not identify a server.
function removeRemoteBridge(args: string[], launcher: string): Step | undefined {
  const isHeader = (index: number): boolean =>
    /^--header(?:=|$)/.test(args[index] ?? "") || args[index - 1] === "--header";
  const remaining = args.filter((_, index) => !isHeader(index));
  const url = remaining.find(isUrl) ?? remaining.find((arg) => arg.startsWith("~"));
  if (url === undefined) return undefined;
  return { launcher, argv: [url, ...remaining.filter((arg) => arg !== url)], isFinal: true };
}

function removeContainerRuntime(args: string[], launcher: string): Step | undefined {
  const start = args.indexOf("run") + 1;
  if (start === 0 || args.slice(0, start).some((arg) => arg === "compose" || arg === "mcp" || arg === "exec"))
    return undefined;
  const takesValue = (option: string): boolean =>
    /^(?:-\w|--[\w-]+)$/.test(option) && !launchers.CONTAINER_FLAG.test(option);
  const index = start + findOperand(args.slice(start), takesValue);
  const [image, ...rest] = args.slice(index);
  if (image === undefined) return undefined;
  const name = image.replace(/(?::[^/:@]+)?(?:@.*)?$/, "").replace(/^(?:(?:index\.)?docker\.io\/)?(?:library\/)?/, "");
  return { launcher, options: args.slice(start, index), argv: [`image:${name}`, ...rest], isFinal: true };
}

function removeTaskRunner(args: string[], launcher: string, cwd: string): Step {
  // A host or a container is followed by the command that runs in it.
  const operandCount = /^(?:ssh|kubectl)$/.test(launcher) || args[0] === "exec" ? 2 : 1;
  const indexes = args
    .flatMap((arg, index) => (arg.startsWith("-") || launchers.SUBCOMMAND.test(arg) ? [] : index))
    .filter((index) => !args.slice(0, index).includes("--"))
    .slice(0, operandCount);
  const operands = indexes.map((index) => args[index] as string);
  if (launchers.INTERPRETER.test(operands[0] ?? "") && /^(?:pnpm|yarn)$/.test(launcher))
    return { launcher, argv: args.slice(indexes[0]) };
  const program = [launcher, ...operands.map((arg) => (isRelativePath(arg) ? joinPath(cwd, arg) : arg))].join(" ");
  return { argv: [program, ...args.filter((_, index) => !indexes.includes(index))], isFinal: true };
}
