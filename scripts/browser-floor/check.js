// node check.js [FILE ...] fails if a script, style sheet or template uses what the oldest supported
// browsers lack. With no arguments it reads all that the site serves.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { checkStyleSheet } from "./css.js";
import { lacking } from "./floor.js";
import { checkTemplate } from "./html.js";
import { checkScript } from "./javascript.js";

const CHECKS = { ".css": checkStyleSheet, ".html": checkTemplate, ".js": checkScript };
const SERVED = ["*/static/*.js", "*/static/*.css", "templates/*.html"];
// It has to run in the browsers that it turns away.
const OPTIONS = { "old-browser.js": { ecmaVersion: 5 } };
const EXCUSE = /floor-ignore: \w/;

function servedFiles() {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...SERVED];
  return execFileSync("git", list, { encoding: "utf8" }).split("\0").filter(existsSync);
}

function problemsIn(path) {
  const source = readFileSync(path, "utf8");
  const lines = source.split("\n");
  const problems = new Set();
  const report = {
    unreadable: (line, why) => problems.add(`${path}:${line}: ${why}`),
    use(line, id, prefixes) {
      const browsers = lacking(id, prefixes);
      if (browsers.length === 0 || EXCUSE.test(lines[line - 2] ?? "")) return;
      problems.add(`${path}:${line}: ${id} is not in ${browsers.join(", ")}`);
    },
  };
  CHECKS[extname(path)](source, report, OPTIONS[basename(path)]);
  return [...problems];
}

const paths = process.argv.length > 2 ? process.argv.slice(2) : servedFiles();
const problems = paths.flatMap(problemsIn);
for (const problem of problems) console.log(problem);
if (problems.length > 0) {
  console.error(
    'Use something older, or say why it is safe on the line above: "floor-ignore: WHY".',
  );
  process.exitCode = 1;
} else console.log(`${paths.length} files use nothing that the oldest supported browsers lack.`);
