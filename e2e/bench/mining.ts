// Times `eval mine` on a made-up history of 5,000 commits, a fifth of them fixes.

import { execFileSync } from "node:child_process";
import { createSandbox } from "../support/sandbox.ts";
import { launch, PI_REVIEW } from "./support/commands.ts";
import { millisecondsOf, printFigures, printMachine } from "./support/figures.ts";

const COMMITS = 5000;
const FILES = 40;
const MOST_SECONDS = 60;

const sandbox = createSandbox();

try {
  printMachine();
  const { path: cwd, git } = sandbox.repo;
  execFileSync("git", ["fast-import", "--quiet"], { cwd, env: sandbox.env, input: history() });
  git("checkout", "--quiet", "--force", "past");

  const seconds =
    (await millisecondsOf(() => launch(sandbox, [PI_REVIEW, "eval", "mine"]).ended)) / 1000;
  printFigures(
    ["Commits", "Time", "At most"],
    [
      {
        cells: [`${COMMITS}`, `${seconds.toFixed(0)} s`, `${MOST_SECONDS} s`],
        met: seconds <= MOST_SECONDS,
      },
    ],
  );
} finally {
  await sandbox.close();
}

/** Each commit adds a function to a file, or changes a line of one of that file's older functions. */
function history(): string {
  const files = Array.from({ length: FILES }, (): string[] => []);

  const commits = Array.from({ length: COMMITS }, (_, n) => {
    const file = Math.floor(n / 5) % FILES;
    const functions = files[file] ?? [];
    const isFix = n % 5 === 4;
    const at = (n * 7919) % (functions.length || 1);

    if (isFix) functions[at] = `${functions[at]}`.replace(/return .*/, `return cost - ${n};`);
    else
      functions.push(
        `function f${n}(order) {\n  const cost = order.rate${n};\n  return cost + f${n}.fee;\n}\n`,
      );

    const data = (text: string) => `data ${text.length}\n${text}\n`;
    return [
      `commit refs/heads/past\ncommitter Test <test@example.invalid> ${1.7e9 + n * 3600} +0000\n`,
      data(isFix ? `Fix f${at}` : `Write f${n}`),
      `M 644 inline src/part${file}.js\n${data(functions.join("\n"))}`,
    ].join("");
  });
  return commits.join("");
}
