// Builds meant.vsix: the bundled client, the wheels of the server and the language packs, and their licences.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import which from "which";

if (!which.sync("uv", { nothrow: true })) {
  console.error("Building the server's wheel needs uv: https://docs.astral.sh/uv/");
  process.exit(1);
}
rmSync("dist", { recursive: true, force: true });
const PACKS = "../langmodel/languages";
const packs = existsSync(PACKS) ? readdirSync(PACKS).map((name) => `${PACKS}/${name}`) : [];
for (const project of ["..", ...packs].filter((directory) => existsSync(`${directory}/pyproject.toml`))) {
  execFileSync("uv", ["build", "--wheel", "--out-dir", "dist", project], { stdio: "inherit" });
}

const pyproject = readFileSync("../pyproject.toml", "utf8");
const [, oldest, firstUnsupported] = pyproject.match(/^requires-python = ">=3\.(\d+), ?<3\.(\d+)"/m);

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  define: { OLDEST_PYTHON: oldest, NEWEST_PYTHON: String(firstUnsupported - 1) },
  minify: true,
  keepNames: true,
  metafile: true,
});

// Bundling drops the licence files that must travel with the packages' code.
const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const notices = [...packages].sort().map((directory) => {
  const licence = readdirSync(directory).find((name) => /^licen[cs]e/i.test(name));
  return `== ${directory.split("node_modules/").at(-1)}\n\n${readFileSync(`${directory}/${licence}`, "utf8")}`;
});
const model = "Each wheel holds the licences of its model files, and the notice of their sources.\n";
writeFileSync("LICENSE.txt", [readFileSync("../LICENSE", "utf8"), model, ...notices].join("\n"));

await createVSIX({ packagePath: "meant.vsix", dependencies: false, allowMissingRepository: true });
