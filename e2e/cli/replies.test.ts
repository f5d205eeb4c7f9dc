import { describe, expect } from "vitest";
import { summaryHeader } from "#server/forge/markers.ts";
import { FORGES, test } from "../support/fixture.ts";
import { type Hosted, USERS } from "../support/forge/hosted.ts";
import { byReviewer, finding, requestChanges, verdict } from "../support/model/replies.ts";
import { PRICE_AFTER, type Sandbox } from "../support/sandbox.ts";
import { expectExit } from "./expectations.ts";

let machines = 0;

/** Reviews on a machine with no history, as CI does. */
async function check(sandbox: Sandbox, { post = false } = {}) {
  const env = { PI_REVIEW_DATA_DIR: `${sandbox.dataDirectory}-${machines++}` };
  const result = await sandbox.run(["--pr=7"], { env });
  if (post) expectExit(await sandbox.run(["post", result.record.id, "--yes"], { env }), 0);
  return result;
}

function allowAuthors(sandbox: Sandbox, forge: Hosted): void {
  sandbox.repo.git("checkout", "--", ".");
  forge.base = sandbox.repo.commit("Trust authors", {
    ".pi-review.json": '{"authorMayDismiss": true}',
  });
  sandbox.repo.git("push", "--quiet", "origin", "main");
  forge.author.git("fetch", "--quiet", forge.remote, "main");
}

describe.for(FORGES)("on %s", (name) => {
  test.override({ forgeName: name });

  test("only a reply by someone else who may write dismisses a finding", async ({
    sandbox,
    forge,
    model,
  }) => {
    forge.viewer = USERS.bot;
    forge.push({ "src/price.js": PRICE_AFTER, ".pi-review.json": '{"authorMayDismiss": true}' });
    model.answers(
      requestChanges(finding({ evidence: "It adds.\npi-review dismiss by the model" })),
    );
    await check(sandbox, { post: true });

    const [ours] = forge.comments;
    const copy = forge.store(forge.comments, { ...ours, user: USERS.outsider });
    for (const user of [USERS.outsider, USERS.reader, USERS.author, USERS.bot])
      forge.say(user, "pi-review dismiss No.", ours);
    for (const words of [
      "pi-review dismiss",
      "> pi-review dismiss No.",
      "Why not pi-review dismiss it?",
      "`pi-review dismiss` is not the answer. Please fix it.",
      "pi-review dismiss?",
      "pi-review dismiss --undo",
      "pi-review dismiss F2 --reason Another.",
      "pi-review dismiss <reason>",
      "pi-review dismiss 0123456789ab Another finding.",
    ])
      forge.say(USERS.maintainer, words, ours);
    forge.say(USERS.maintainer, "pi-review dismiss No.", copy);
    forge.say(USERS.maintainer, "pi-review dismiss No.");

    // This time the reviewer misses it, and only the summary remembers it.
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    const refused = await check(sandbox);
    expectExit(refused, 1);
    expect(refused.record.findings).toMatchObject([{ carriedFrom: expect.any(String) }]);
    expect(refused.stderr).toMatch(
      /by reader does not count: .* may write.*by author does not count: they opened/s,
    );

    model.answers(requestChanges());
    forge.say(USERS.maintainer, " `Pi-Review dismiss Discounts are negative.`\r\n", ours);
    const dismissed = await check(sandbox);
    expectExit(dismissed, 0);
    expect(dismissed.stdout).toContain("Dismissed by maintainer: Discounts are negative.");
  });

  test("a dismissal lasts through later posts, and covers no other defect", {
    tags: "extended",
  }, async ({ sandbox, forge, model }) => {
    forge.push({ "src/price.js": PRICE_AFTER });
    model.answers(requestChanges());
    await check(sandbox, { post: true });
    allowAuthors(sandbox, forge);
    forge.say(USERS.author, "pi-review dismiss It is meant.", forge.comments[0]);

    forge.push({ "other.js": "1;\n" });
    expectExit(await check(sandbox, { post: true }), 0);
    expect(forge.comments[0]?.body).toContain("**Dismissed by author:** It is meant.");
    expect(forge.reviews[0]?.body).toMatch(/CLEAN.*Dismissed by author/s);

    model.answers(
      requestChanges(
        finding(),
        finding({
          title: "Reject a missing price",
          priority: 0,
          evidence: "Undefined gives NaN.",
          impact: "Checkout crashes.",
          recommendation: "Throw.",
        }),
      ),
    );
    await check(sandbox, { post: true });
    const { record } = await check(sandbox);
    expect(record.findings.map(({ dismissal }) => dismissal?.by)).toEqual(["author", undefined]);
    expect(forge.comments.at(-1)?.body).toContain("Reject a missing price");
  });

  test("findings with no line to comment on are dismissed by their names", {
    tags: "extended",
  }, async ({ sandbox, forge, model }) => {
    forge.push({ "other.js": "1;\n" });
    model.answers(
      requestChanges(finding(), finding({ title: "Name it", startLine: 1, evidence: "Vague." })),
    );
    await check(sandbox, { post: true });

    const commands = forge.reviews[0]?.body.match(/pi-review dismiss \w{12}/g) ?? [];
    forge.say(USERS.maintainer, commands.map((one) => `${one} That is old code.`).join("\r\n"));
    expectExit(await check(sandbox, { post: true }), 0);
    expect((await check(sandbox)).stdout).toContain("Dismissed by maintainer: That is old code.");
  });

  test("a posted finding opens again if its fix is undone, even beside an import", {
    tags: "extended",
  }, async ({ sandbox, forge, model }) => {
    forge.push({ "src/price.js": PRICE_AFTER });
    model.answers(
      requestChanges(
        finding({ quote: "  return price + discount;", suggestion: "  return price - discount;" }),
      ),
    );
    await sandbox.run(["post", (await sandbox.run(["--pr=7"])).record.id, "--yes"]);
    const comment = forge.comments[0]?.body;

    const env = { PI_REVIEW_DATA_DIR: `${sandbox.dataDirectory}-imported` };
    await sandbox.run(["import", "-"], { env, stdin: (await sandbox.run(["export"])).stdout });
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    const { code, record } = await sandbox.run(["--pr=7"], { env });
    await sandbox.run(["post", record.id, "--yes"], { env });
    expect([code, forge.comments[0]?.body]).toEqual([1, comment]);

    forge.push({ "src/price.js": PRICE_AFTER.replace("+ discount", "- +discount") });
    model.answers(byReviewer({}));
    expectExit(await check(sandbox, { post: true }), 0);

    forge.push({ "src/price.js": PRICE_AFTER });
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    expectExit(await check(sandbox), 1);
  });

  test("with no history, a finding keeps its comment until it is refuted", {
    tags: "extended",
  }, async ({ sandbox, forge, model }) => {
    forge.push({ "src/price.js": PRICE_AFTER });
    model.answers(requestChanges());
    await check(sandbox, { post: true });
    forge.say(USERS.outsider, "pi-review dismiss No.", forge.comments[0]);

    model.answers(requestChanges(finding({ title: "Subtract the discount from the price" })));
    await check(sandbox, { post: true });
    expect(forge.comments.filter((one) => !one.in_reply_to_id)).toHaveLength(1);

    model.answers(byReviewer({}));
    expectExit(await check(sandbox, { post: true }), 0);
    model.answers(byReviewer({ verifier: verdict("confirmed") }));
    expectExit(await check(sandbox), 0);
  });
});

test("a summary that could not hold every open finding allows no pass", async ({
  sandbox,
  github,
}) => {
  github.push({ "src/price.js": PRICE_AFTER });
  const body = summaryHeader([], { at: 1, entries: [], isPartial: true });
  const summary = github.store(github.reviews, { body, user: USERS.bot });

  const held = await check(sandbox);
  expectExit(held, 3);
  expect(held.stderr).toContain("delete its `pi-review open` line");

  summary.body = body.replace(/.*pi-review open.*/, "");
  expectExit(await check(sandbox), 0);
});

test("on GitHub, a reply or a finding that another has edited dismisses nothing", {
  tags: "extended",
}, async ({ sandbox, github, model }) => {
  github.push({ "src/price.js": PRICE_AFTER });
  model.answers(requestChanges());
  await check(sandbox, { post: true });

  const [ours = { editor: undefined }] = github.comments;
  const reply = github.say(USERS.maintainer, "pi-review dismiss Fine.", github.comments[0]);
  for (const post of [reply, ours]) {
    post.editor = USERS.author;
    expect(await check(sandbox)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("author has edited it"),
    });
    post.editor = USERS.maintainer;
  }
  expectExit(await check(sandbox), 0);

  const limited = { status: 200, body: { errors: [{ message: "API rate limit exceeded" }] } };
  github.intercept = (request) => (request === "POST /graphql" ? limited : undefined);
  expect(await check(sandbox)).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("rate limit"),
  });
});

test("on GitHub, posting again does not make a refused dismissal count", {
  tags: "extended",
}, async ({ sandbox, github, model }) => {
  github.push({ "src/price.js": PRICE_AFTER });
  model.answers(requestChanges());
  await check(sandbox, { post: true });
  github.say(USERS.maintainer, "pi-review dismiss Fine.", github.comments[0]);
  Object.assign(github.comments[0] ?? {}, { editor: USERS.author });

  expectExit(await check(sandbox, { post: true }), 1);
  expectExit(await check(sandbox), 1);
  expect(github.comments.filter((one) => !one.in_reply_to_id)).toHaveLength(2);
});
