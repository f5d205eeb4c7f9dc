// Runs whole reviews at the usual size, and at 10 and 100 times that, in one dimension at a time.

import { rmSync } from "node:fs";
import { approve, call, finding, requestChanges } from "../support/model/replies.ts";
import { startModelServer } from "../support/model/server.ts";
import { createSandbox, type Sandbox } from "../support/sandbox.ts";
import { launch, madeUpCode, PI_REVIEW } from "./support/commands.ts";
import { millisecondsOf, percentile, printFigures, printMachine } from "./support/figures.ts";
import { peakMegabytes } from "./support/processes.ts";

interface Dimension {
  usual: number;
  /** Resolves to the review's flags and its exit code. */
  prepare(size: number, sandbox: Sandbox): Promise<[string[], number]>;
}

const FACTORS = [1, 10, 100];
const ROUNDS = 3;

const model = await startModelServer();

const DIMENSIONS: Record<string, Dimension> = {
  "Lines in the diff": {
    usual: 500,
    async prepare(size, { repo }) {
      repo.write(madeUpCode(size));
      model.answers(approve());
      return [[], 0];
    },
  },
  "Findings of each of 3 reviewers": {
    usual: 5,
    async prepare(size, { repo }) {
      repo.write(madeUpCode(5000));
      model.answers(requestChanges(...Array.from({ length: size }, (_, n) => madeUpFinding(n))));
      return [["--reviewers=3", "--no-adjudicator"], 1];
    },
  },
  "Events (two for each tool call)": {
    usual: 50,
    async prepare(size) {
      const [read] = call("read", { path: "src/price.js" }).calls ?? [];
      const calls = Array(size / 10).fill(read);
      model.answers(({ turn }) => (turn <= 5 ? { calls } : approve()));
      return [[], 0];
    },
  },
  // Each open finding would otherwise cost a verifier's session, and the figure would be of those.
  "Findings in history": {
    usual: 50,
    async prepare(size, sandbox) {
      sandbox.repo.write(madeUpCode(5000));
      for (let stored = 0; stored < size; stored += 500) {
        const length = Math.min(size, 500);
        model.answers(
          requestChanges(...Array.from({ length }, (_, n) => madeUpFinding(stored + n))),
        );
        await launch(sandbox, [PI_REVIEW, "--uncommitted", "--no-verify"], { code: 1 }).ended;
      }
      model.answers(requestChanges(...[1, 2, 3, 4, 5].map(madeUpFinding)));
      return [["--no-history", "--no-verify"], 1];
    },
  },
};

try {
  printMachine();

  const figures = [];
  for (const [name, { usual, prepare }] of Object.entries(DIMENSIONS)) {
    const costs: { ms: number; mb: number }[] = [];
    for (const factor of FACTORS) costs.push(await measure((box) => prepare(usual * factor, box)));

    const cells = costs.map(({ ms, mb }) => `${(ms / 1000).toFixed(1)} s, ${mb.toFixed(0)} MB`);
    const growths = costs.flatMap(({ ms, mb }, at) => {
      const before = costs[at - 1];
      return before ? [ms / before.ms, mb / before.mb] : [];
    });
    figures.push({ cells: [name, `${usual}`, ...cells], met: Math.max(...growths) <= 10 });
  }
  printFigures(["What grows", "Usual", ...FACTORS.map((factor) => `${factor} ×`)], figures);
} finally {
  await model.close();
}

async function measure(prepare: (sandbox: Sandbox) => ReturnType<Dimension["prepare"]>) {
  const sandbox = createSandbox();
  const [times, sizes]: [number[], number[]] = [[], []];

  try {
    sandbox.connect(model.url);
    const [flags, code] = await prepare(sandbox);

    // The first round fills the caches.
    for (let round = 0; round <= ROUNDS; round++) {
      const { pid, ended } = launch(sandbox, [PI_REVIEW, "--uncommitted", ...flags], { code });
      const [ms, mb] = await Promise.all([
        millisecondsOf(() => ended),
        peakMegabytes([pid], ended),
      ]);
      if (round > 0) [times[round - 1], sizes[round - 1]] = [ms, mb];

      model.requests.length = 0;
      if (!flags.includes("--no-history")) rmSync(sandbox.dataDirectory, { recursive: true });
    }
    return { ms: percentile(times, 0.5), mb: percentile(sizes, 0.5) };
  } finally {
    await sandbox.close();
  }
}

/** Each has words of its own, and a line of `madeUpCode(5000)`. */
function madeUpFinding(n: number) {
  const words = (count: number, salt: number) =>
    Array.from({ length: count }, (_, k) => `w${((n + 1) * 7919 * (k + salt)) % 30_011}`).join(" ");

  return finding({
    title: `Fix ${words(5, 1)}`,
    evidence: words(40, 10),
    impact: words(12, 60),
    recommendation: words(12, 80),
    path: `src/rates/rate${n % 50}.js`,
    startLine: 1 + ((Math.floor(n / 50) * 9) % 100),
  });
}
