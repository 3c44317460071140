/** Which `meant` to run: the `meant.path` setting, then PATH unless that lacks a pack, then the extension's own. */

import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { Uri, window, workspace } from "vscode";
import type { Environment } from "./environment";
import { findPrograms, runProgram } from "./programs";
import { setPath } from "./settings";

export interface Executable {
  path: string;
  origin: "meant.path" | "PATH" | "the private environment";
}

export async function findExecutable(environment: Environment, cwd: string): Promise<Executable | undefined> {
  const configured = getConfiguredPath();
  if (configured) return { path: configured, origin: "meant.path" };
  const [onPath] = await findPrograms("meant");
  const privatePath = await environment.findExecutable();
  if (privatePath && (!onPath || (await lacksLanguages(onPath, await environment.listLanguages(), cwd)))) {
    return { path: privatePath, origin: "the private environment" };
  }
  return onPath ? { path: onPath, origin: "PATH" } : undefined;
}

/** A program that cannot list its languages, as an older release cannot, counts as having none. */
async function lacksLanguages(program: string, languages: string[], cwd: string): Promise<boolean> {
  const output = await runProgram(program, ["--languages"], { cwd, timeout: 60_000 }).catch(() => "");
  const installed = output.split(/\s+/);
  return languages.some((code) => !installed.includes(code));
}

/** Lets the user pick a file on the machine where the server runs, and stores it as `meant.path`. */
export async function chooseExecutable(): Promise<void> {
  const picked = await window.showOpenDialog({
    title: "Choose the meant executable",
    defaultUri: Uri.file(homedir()),
  });
  if (picked?.[0]) await setPath(picked[0].fsPath);
}

/**
 * VS Code hides an untrusted workspace's own `meant.path`, as package.json asks. A relative path in the
 * user's settings would still let the workspace supply the program, so it too counts only once trusted.
 */
function getConfiguredPath(): string | undefined {
  const setting = workspace.getConfiguration("meant").get("path");
  if (typeof setting !== "string" || !setting) return undefined;
  if (/^~[/\\]/.test(setting)) return join(homedir(), setting.slice(2));
  if (isAbsolute(setting)) return setting;
  // A bare "meant" asks for the one on PATH, as it does in a shell.
  if (setting === "meant") return undefined;
  const folder = workspace.workspaceFolders?.[0];
  if (!folder || !workspace.isTrusted) return undefined;
  return join(folder.uri.fsPath, setting.replace(/^\$\{workspaceFolder\}/, ""));
}
