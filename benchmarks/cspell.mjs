// node cspell.mjs findings FILE...   prints each issue as JSON, with offsets in UTF-16
// node cspell.mjs recheck FILE N     prints the milliseconds that each of N re-checks takes, as its editor does them
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { spellCheckDocument } from "cspell-lib";

const [mode, ...args] = process.argv.slice(2);
const check = (path, text, options) =>
  spellCheckDocument(
    { uri: pathToFileURL(path).href, text },
    { noConfigSearch: true, ...options },
    { language: "en,en-GB", maxNumberOfProblems: 1e6, maxDuplicateProblems: 1e6 },
  );

if (mode === "findings") {
  for (const path of args) {
    const { issues } = await check(path, readFileSync(path, "utf8"), { generateSuggestions: true, numSuggestions: 1 });
    for (const { offset, text, suggestions } of issues) console.log(JSON.stringify({ path, offset, text, suggestions }));
  }
} else {
  let text = readFileSync(args[0], "utf8");
  await check(args[0], text, {});
  for (let edit = 0; edit < Number(args[1]); edit++) {
    text += " word";
    const startTime = performance.now();
    await check(args[0], text, {});
    console.log(performance.now() - startTime);
  }
}
