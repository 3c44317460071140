/**
 * The private Python environment that holds the extension's own wheels: the server's and the language packs'.
 *
 * Each install gets a new directory, so two windows never write to the same one. Its last step records
 * the wheels' hash there: without that record a directory is unfinished, and with another it is outdated.
 */

import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { runProgram } from "./programs";
import { type Installer, PYTHON_RANGE } from "./python";

const HASH_FILE = "wheel.sha256";
const DAY_MS = 24 * 60 * 60 * 1000;

export class Environment {
  private hash: string | undefined;

  constructor(
    private readonly wheelDirectory: string,
    private readonly root: string,
  ) {}

  /** The `meant` of a finished install of exactly these wheels. */
  async findExecutable(): Promise<string | undefined> {
    for (const { directory, hash } of await this.listInstalls()) {
      // The link to Python dangles once the Python that made the environment is removed.
      if (hash === (await this.getWheelHash()) && existsSync(getScriptPath(directory, "python"))) {
        return getScriptPath(directory, "meant");
      }
    }
    return undefined;
  }

  /** The codes of the language packs among the wheels, which are named `meant_de-…`. */
  async listLanguages(): Promise<string[]> {
    return (await this.listWheels()).flatMap((wheel) => basename(wheel).match(/^meant_([a-z]+)-/)?.[1] ?? []);
  }

  async wasInstalled(): Promise<boolean> {
    return (await this.listInstalls()).some(({ hash }) => hash);
  }

  /** Makes a new environment, which replaces the earlier ones only once it works. */
  async install(installer: Installer, signal: AbortSignal, report: (step: string) => void): Promise<void> {
    const previousInstalls = await this.listInstalls();
    await mkdir(this.root, { recursive: true });
    const directory = await mkdtemp(join(this.root, "env-"));
    const python = getScriptPath(directory, "python");
    const wheels = await this.listWheels();
    try {
      report("creating an environment");
      const createArgs = installer.kind === "uv" ? ["venv", "--python", PYTHON_RANGE] : ["-I", "-m", "venv"];
      await runProgram(installer.program, [...createArgs, directory], { signal });
      report("downloading the dependencies");
      if (installer.kind === "uv") {
        await runProgram(installer.program, ["pip", "install", "--python", python, ...wheels], { signal });
      } else {
        await runProgram(python, ["-I", "-m", "pip", "install", "--no-input", ...wheels], { signal });
      }
      report("trying the server");
      await runProgram(getScriptPath(directory, "meant"), ["--version"], { signal });
      await writeFile(join(directory, HASH_FILE), await this.getWheelHash());
    } catch (error) {
      await removeEnvironment(directory);
      throw error;
    }
    for (const { directory, hash, modified } of previousInstalls) {
      // A recent unfinished one may be another window's install, still going.
      if (hash || Date.now() - modified > DAY_MS) await removeEnvironment(directory);
    }
  }

  /** Newest first. */
  private async listInstalls(): Promise<{ directory: string; hash: string; modified: number }[]> {
    const names = await readdir(this.root).catch(() => []);
    const installs = names.map(async (name) => {
      const directory = join(this.root, name);
      const hash = await readFile(join(directory, HASH_FILE), "utf8").catch(() => "");
      const status = await stat(directory).catch(() => undefined);
      return { directory, hash, modified: status?.mtimeMs ?? 0 };
    });
    return (await Promise.all(installs)).sort((a, b) => b.modified - a.modified);
  }

  private async listWheels(): Promise<string[]> {
    const names = (await readdir(this.wheelDirectory)).filter((name) => name.endsWith(".whl"));
    if (!names.length) throw new Error(`There is no wheel in ${this.wheelDirectory}.`);
    return names.sort().map((name) => join(this.wheelDirectory, name));
  }

  /** Of the contents, since two builds from a clone can have the same version. */
  private async getWheelHash(): Promise<string> {
    if (!this.hash) {
      const hash = createHash("sha256");
      for (const wheel of await this.listWheels()) {
        for await (const chunk of createReadStream(wheel, { highWaterMark: 1 << 20 })) hash.update(chunk);
      }
      this.hash = hash.digest("hex");
    }
    return this.hash;
  }
}

function getScriptPath(directory: string, name: string): string {
  return process.platform === "win32"
    ? join(directory, "Scripts", `${name}.exe`)
    : join(directory, "bin", name);
}

/** Windows will not delete a running program. What is left has no record, so it is never used. */
async function removeEnvironment(directory: string): Promise<void> {
  await rm(join(directory, HASH_FILE), { force: true });
  await rm(directory, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}
