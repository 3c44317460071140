/** Finding and running other programs. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import which from "which";

/** Every program of that name on PATH, in order. A name with a slash is taken as a path. */
export async function findPrograms(name: string): Promise<string[]> {
  // uv and pipx install into ~/.local/bin, which an editor that is already open may not have on its PATH.
  const path = [process.env.PATH, join(homedir(), ".local", "bin")].join(delimiter);
  // Windows runs batch files only through a shell.
  const matches = await which(name, { all: true, nothrow: true, path, pathExt: ".EXE" });
  // What a relative entry of PATH finds depends on the working directory, so it may be the workspace's choice.
  return (matches ?? []).filter((program) => isAbsolute(program));
}

export interface RunOptions {
  /**
   * Home by default. In a workspace, `python -m venv` would import its venv.py, uv would read its
   * uv.toml, and a version manager's shim would run the Python that it names.
   */
  cwd?: string;
  signal?: AbortSignal;
  timeout?: number;
}

/** Resolves to what the program printed. Rejects with the command and its stderr. */
export async function runProgram(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(program, args, {
    cwd: homedir(),
    windowsHide: true,
    ...options,
  });
  return (stdout + stderr).trim();
}
