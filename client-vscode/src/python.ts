/** Finding uv, or a Python for which ONNX Runtime has wheels. */

import { release } from "node:os";
import { findPrograms, runProgram } from "./programs";

/** The minor versions that pyproject.toml's `requires-python` allows. build.mjs fills them in. */
declare const OLDEST_PYTHON: number;
declare const NEWEST_PYTHON: number;

// ONNX Runtime's last release for Intel Macs and for macOS 13, which is Darwin 22, has wheels up to Python 3.13.
const isOldMac =
  process.platform === "darwin" && (process.arch === "x64" || Number.parseInt(release(), 10) < 23);
const newest = isOldMac ? 13 : NEWEST_PYTHON;
// PyYAML's wheels for Windows on ARM start at Python 3.12.
const oldest = process.platform === "win32" && process.arch === "arm64" ? 12 : OLDEST_PYTHON;

/** Newest first. */
export const PYTHON_VERSIONS = Array.from(
  { length: newest - oldest + 1 },
  (_, index) => `3.${newest - index}`,
);
export const PYTHON_RANGE = `>=3.${oldest},<3.${newest + 1}`;

export interface Installer {
  kind: "uv" | "Python";
  program: string;
}

export async function findInstaller(): Promise<Installer | undefined> {
  const [uv] = await findPrograms("uv");
  if (uv) return { kind: "uv", program: uv };
  // Debian's Python has no ensurepip until python3-venv is installed.
  const probeScript = "import sys, ensurepip, venv; print('%d.%d' % sys.version_info[:2], sys.executable)";
  // On Windows, versions are not in the programs' names, and the launcher picks one.
  const commands = [
    ...["python3", "python", ...PYTHON_VERSIONS.map((version) => `python${version}`)].map((name) => ({
      name,
      args: [],
    })),
    ...PYTHON_VERSIONS.map((version) => ({ name: "py", args: [`-${version}`] })),
  ];
  for (const { name, args } of commands) {
    for (const program of await findPrograms(name)) {
      const output = await runProgram(program, [...args, "-I", "-X", "utf8", "-c", probeScript], {
        timeout: 30_000,
      }).catch(() => "");
      const [, version = "", executable] = output.match(/^(\S+) (.+)/) ?? [];
      if (executable && PYTHON_VERSIONS.includes(version)) return { kind: "Python", program: executable };
    }
  }
  return undefined;
}

/** Whether uv or pip failed because there is no ONNX Runtime wheel. pip uses the same words when it is offline. */
export function lacksOnnxRuntime(error: unknown): boolean {
  const output = String(error).replace(/\s+/g, " ");
  const noWheel = /onnxruntime\S* has no wheels|No matching distribution found for onnxruntime/;
  return noWheel.test(output) && !/Retrying|Could not fetch/.test(output);
}
