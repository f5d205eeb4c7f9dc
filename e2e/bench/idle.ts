// What the dashboard's server holds and uses at rest, before and after many reviews.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { cookieOf, request, WEB } from "../support/dashboard.ts";
import { requestChanges } from "../support/model/replies.ts";
import { startModelServer } from "../support/model/server.ts";
import { createSandbox } from "../support/sandbox.ts";
import { launch, madeUpCode, PI_REVIEW } from "./support/commands.ts";
import { printFigures, printMachine } from "./support/figures.ts";
import { megabytesOf, processorSecondsOf } from "./support/processes.ts";

const REVIEWS = Number(process.argv[2] ?? 500);
const WARM_UP = 20;
const REST_MS = 45_000;
const WATCH_MS = 20_000;
const MOST = { megabytes: 250, share: 0.01 };

const model = await startModelServer();
const sandbox = createSandbox();
const urlFile = join(sandbox.root.path, "url");

try {
  printMachine();
  sandbox.connect(model.url);
  sandbox.repo.write(madeUpCode(500));
  model.answers(requestChanges());

  await review(WARM_UP);
  const first = await rest();
  await review(REVIEWS);
  const last = await rest();

  const row = (reviews: number, { megabytes, share }: typeof first) => ({
    cells: [`${reviews}`, `${megabytes.toFixed(0)} MB`, `${(100 * share).toFixed(2)}%`],
    met: megabytes < MOST.megabytes && share < MOST.share,
  });
  printFigures(
    ["After reviews", "Memory", "Of a core"],
    [row(WARM_UP, first), row(WARM_UP + REVIEWS, last)],
  );
} finally {
  await request(`${readUrl()}/shutdown`, { method: "POST" });
  await sandbox.close();
  await model.close();
}

function readUrl(): string {
  return readFileSync(urlFile, "utf8").trim();
}

/** Each review's page and the history are fetched, as a browser would. */
async function review(count: number): Promise<void> {
  await pLimit(2).map(Array(count).fill(0), async (_, index) => {
    const file = index === 0 ? urlFile : `${urlFile}${index}`;
    await launch(sandbox, [PI_REVIEW, "--uncommitted", ...WEB, `--ui-url-file=${file}`], {
      code: 1,
    }).ended;
    model.requests.length = 0;

    const url = readFileSync(file, "utf8").trim();
    const headers = { cookie: await cookieOf(url) };
    for (const page of [(await request(url)).headers.location ?? url, "/"]) {
      const { status } = await request(new URL(page, url).href, { headers });
      if (status !== 200) throw new Error(`${page} answered ${status}`);
    }
  });
}

async function rest(): Promise<{ megabytes: number; share: number }> {
  const folder = join(sandbox.dataDirectory, "dashboard");
  const [state = ""] = readdirSync(folder);
  const { pid } = JSON.parse(readFileSync(join(folder, state), "utf8"));

  await sleep(REST_MS);
  const before = processorSecondsOf(pid);
  await sleep(WATCH_MS);

  return {
    megabytes: megabytesOf(pid),
    share: (processorSecondsOf(pid) - before) / (WATCH_MS / 1000),
  };
}
