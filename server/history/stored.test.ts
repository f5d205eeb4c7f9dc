// `stored` holds a database of each released schema, as the product wrote it, and beside it all that
// history gave back from it then. Neither is ever changed: a migration has to fit them.

import { copyFileSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, test } from "vitest";
import { historyFile } from "#server/config/paths.ts";
import { storedReviewSchema } from "#server/schema/history.ts";
import { openFindingSchema, storedDismissalSchema } from "#server/schema/memory.ts";
import type { History } from "./history.ts";
import {
  migrationsDirectory,
  newReview,
  openTestHistory,
  temporaryDirectory,
} from "./review.fixture.ts";

const STORED = join(import.meta.dirname, "stored");
const DATABASES = globSync("*.db", { cwd: STORED });

async function readAll(history: History) {
  const entries = await history.list({ limit: 100 });
  const reviews = await Promise.all(
    entries.map(async ({ id }) => ({
      review: storedReviewSchema.parse(await history.get(id)),
      material: await history.material(id),
      events: await history.events(id),
      triage: await history.triage(id),
    })),
  );
  const oldest = reviews.at(-1)?.review ?? newReview();

  // Each dismissal, and then each other finding once.
  const { dismissals, findings } = await history.recall(oldest);
  const others = findings.filter(
    (one) => !dismissals.some(({ identity }) => identity === one.identity),
  );
  const distinct = new Map(others.map((one) => [JSON.stringify(one), one]));

  return {
    entries,
    reviews,
    found: await history.ids({ search: "gateway 分" }),
    memory: [...dismissals, ...distinct.values()],
    facets: await history.facets(),
    decisions: await history.decisions({ limit: 50 }),
    evaluations: await Promise.all(
      (await history.evaluations()).map(({ id }) => history.evaluation(id)),
    ),
  };
}

test.each(DATABASES)("%s opens whole, and takes a new review", async (name) => {
  const directory = temporaryDirectory();
  copyFileSync(join(STORED, name), historyFile(directory));
  const history = await openTestHistory(directory);
  const expected = JSON.parse(readFileSync(join(STORED, name.replace(".db", ".json")), "utf8"));

  // Empty in all of them. What schema 6 could hold there has a test of its own below.
  for (const { review } of expected.reviews) delete review.request.invocation;

  expect(await readAll(history)).toMatchObject(expected);
  expect(await history.insights({})).toMatchObject({
    total: { reviews: expected.entries.length },
    models: expect.arrayContaining([
      expect.objectContaining({ dismissed: expect.objectContaining({ count: 1 }) }),
    ]),
  });

  await history.begin(newReview());
  expect(await history.size()).toBe(expected.entries.length + 1);
});

test("one of them has today's schema", () => {
  const { length } = globSync("*.sql", { cwd: migrationsDirectory });
  expect(DATABASES).toContain(`schema-${length}.db`);
});

test("schema 6 gives its dismissal a priority, and leaves its last failing finding open", async () => {
  const directory = temporaryDirectory();
  copyFileSync(join(STORED, "schema-6.db"), historyFile(directory));
  const history = await openTestHistory(directory);

  const [, last] = await history.list({});
  const { dismissals, open } = await history.recall(await history.get(last.id));

  expect(storedDismissalSchema.array().parse(dismissals)).toMatchObject([
    { priority: 1, dismissal: { reason: "The discount is negative." }, repository: "shop" },
  ]);
  expect(openFindingSchema.array().parse(open)).toMatchObject([
    { finding: { summary: "Round to whole cents, 分" }, reviewId: last.id, citesTarget: true },
  ]);
  expect(await history.openCheckouts()).toEqual([
    { root: last.target.root, repository: last.target.repository },
  ]);
});

const retry = { of: "a", fingerprint: "f", kept: [] };
const session = { kind: "keep", file: "/s.jsonl", name: "n" };
const loop = { id: "l", round: 2, failedTargets: ["f"] };
const obstacle = { code: "usage", reason: "r", fix: "f" };

test.each([
  [undefined, { job: { kind: "review" }, output: {} }],
  [{ retry }, { job: { kind: "retry", ...retry }, output: {} }],
  [
    { session, loop, obstacle, metricsFile: "/m", output: { format: "json", stream: false } },
    {
      session,
      loop,
      policyError: obstacle,
      output: { metricsFile: "/m", format: "json", stream: false },
    },
  ],
])("schema 6 keeps what its request held under invocation: %j", async (invocation, expected) => {
  const directory = temporaryDirectory();
  copyFileSync(join(STORED, "schema-6.db"), historyFile(directory));
  const database = new Database(historyFile(directory));
  database
    .prepare("UPDATE details SET request = json_patch(request, ?)")
    .run(JSON.stringify({ invocation: invocation ?? null }));
  database.close();

  const history = await openTestHistory(directory);
  const [{ id }] = await history.list({});

  expect(storedReviewSchema.parse(await history.get(id)).request).toMatchObject(expected);
});
