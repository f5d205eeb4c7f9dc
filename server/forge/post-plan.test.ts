import { hash } from "node:crypto";
import * as fc from "fast-check";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { describe, expect, test } from "vitest";
import { decideGate, evidenceOf, finding, submitted } from "#server/pipeline/gate/gate.fixture.ts";
import { findingsOf } from "#server/report/findings.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import type { SubmittedFinding } from "#server/schema/submission.ts";
import type { ChangedFile, Post } from "./forge.ts";
import { openListIn } from "./markers.ts";
import { type PostPlan, planPost } from "./post-plan.ts";
import { bodyOf } from "./publish.ts";

const files = [{ path: "a.ts", patch: "@@ -1,9 +1,9 @@" }];
const suggestionLabel = () => "suggestion";

function plan(findings: SubmittedFinding[], posts: Post[] = [], triage = {}): PostPlan {
  const record = decideGate(evidenceOf([submitted("request_changes", ...findings)]));
  return planPost(record, triage, { files, posts, startsAtBase: true, suggestionLabel });
}

function posted(bodies: { body: string }[]): Post[] {
  return bodies.map(({ body }, id) => ({ id: `${id}`, body, path: "a.ts", isOwn: true, at: 0 }));
}

/** What GitHub would search for mentions: all the text that is not code. */
function proseOf(markdown: string): string[] {
  type Node = { type: string; value?: string; children?: Node[] };
  const walk = (node: Node): string[] =>
    node.children?.flatMap(walk) ?? (/code/i.test(node.type) ? [] : [node.value ?? ""]);

  return walk(unified().use(remarkParse).use(remarkGfm).parse(markdown));
}

const LEAK = finding("Close the file", { startLine: 2 });

test("a finding dismissed since the review gets no comment, and its old one says why", () => {
  const triage = { F1: { state: "dismissed", reason: "Ask @ops.", at: 1 } };
  const dismissed = plan([LEAK], posted(plan([LEAK]).comments), triage);

  expect(dismissed.comments).toEqual([]);
  expect(dismissed.retired[0]?.body).toMatch(/\*\*Dismissed:\*\* Ask @&#8203;ops.*Close the file/s);
  expect(plan([LEAK], posted(dismissed.retired), triage).retired).toEqual([]);
});

test("a finding that comes back takes up its old comment", () => {
  const first = plan([LEAK]);
  const gone = plan([finding("Other")], posted(first.comments));

  expect(plan([finding("Other")], posted(gone.retired)).retired).toEqual([]);
  expect(plan([LEAK], posted(gone.retired)).comments).toMatchObject([
    { earlier: { id: "0" }, body: first.comments[0]?.body },
  ]);
});

describe("an earlier comment that a review does not repeat", () => {
  const B = { path: "b.ts" };
  const READ_A = { path: "a.ts", state: "reviewed" } as const;
  const READ_B = { path: "b.ts", state: "reviewed" } as const;

  function postOver(
    { startsAtBase = true, changed = [...files, B] as ChangedFile[] },
    fields: Partial<Pick<ReviewRecord, "coverage" | "status">>,
  ): PostPlan {
    const { record } = plan([finding("Other", { path: "b.ts" })]);
    const posts = posted(plan([LEAK]).comments);
    return planPost(
      { ...record, ...fields },
      {},
      { files: changed, posts, startsAtBase, suggestionLabel },
    );
  }

  test.each<[string, ...Parameters<typeof postOver>]>([
    ["another file alone was reviewed", {}, { coverage: [READ_B] }],
    ["its file was excluded", {}, { coverage: [{ ...READ_A, state: "skipped" }, READ_B] }],
    ["its file went unseen", {}, { coverage: [{ ...READ_A, state: "unseen" }, READ_B] }],
    ["its fix is not committed", {}, { coverage: [{ ...READ_A, differs: ["committed"] }, READ_B] }],
    ["the review was blocked", {}, { coverage: [READ_A, READ_B], status: "blocked" }],
    ["only later commits were reviewed", { startsAtBase: false }, { coverage: [READ_A, READ_B] }],
  ])("stays, and the body says so, if %s", (_, pullRequest, fields) => {
    const planned = postOver(pullRequest, fields);

    expect(planned.retired).toEqual([]);
    expect(bodyOf(planned, [])).toContain("**Not checked again:** 1 earlier comment, on `a.ts`.");
  });

  test.each<[string, ...Parameters<typeof postOver>]>([
    ["alone was reviewed", {}, { coverage: [READ_A] }],
    ["has left the pull request", { changed: [B] }, { coverage: [READ_B] }],
    [
      "was reviewed under a new name",
      { changed: [{ ...B, previousPath: "a.ts" }, { path: "c.ts" }] },
      { coverage: [READ_B] },
    ],
  ])("is marked if its file %s", (_, pullRequest, fields) => {
    expect(postOver(pullRequest, fields)).toMatchObject({
      retired: [{ post: { id: "0" } }],
      unchecked: [],
    });
  });
});

test("a body too long for GitHub loses whole findings, and says so", () => {
  const long = Array.from({ length: 40 }, (_, n) =>
    finding(`No ${n}`, { evidence: "é ".repeat(900) }),
  );
  const body = bodyOf(plan(long), []);

  expect(body.length).toBeLessThan(65_536);
  expect(body).toMatch(/HAS FINDINGS.*sections did not fit/s);
});

test("no text of a model mentions anyone, or is a quick action", async () => {
  const pieces = [
    "@ann",
    "@org/team",
    "`",
    "```",
    "\n",
    "\n\n",
    "    ",
    "\\",
    "<b>",
    "&#64;ann",
    "- ",
    "~~~",
    "**",
    "a",
    "\n/merge\n",
    "</details>",
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { maxLength: 12 })
    .map((parts) => `x${parts.join("")}`);

  await fc.assert(
    fc.property(text, text, text, (title, evidence, impact) => {
      const words = { evidence, impact, suggestion: impact };
      const planned = plan([
        finding(title, { ...words, startLine: 1 }),
        finding(title, { ...words, path: title }),
      ]);
      const bodies = [
        bodyOf(planned, planned.comments),
        ...planned.comments.map(({ body }) => body),
      ];

      expect(bodies.flatMap(proseOf).join(" ")).not.toMatch(/@\w/);
      expect(bodies.join("\n")).not.toMatch(/^\s*\/merge/m);
    }),
    { seed: 8, numRuns: 100 },
  );
});

test("a summary carries the open findings that fit, the most urgent first, and says if more were open", () => {
  const noise = (n: number) =>
    Array.from({ length: 20 }, (_, at) => hash("md5", `${n} ${at}`)).join(" ");
  const { record } = plan(
    Array.from({ length: 100 }, (_, n) =>
      finding(`No ${n}`, { evidence: noise(n), priority: n === 99 ? 0 : 2 }),
    ),
  );
  const findings = findingsOf(record).map((one) => ({ ...one, identity: one.id }));
  const planned = planPost(
    { ...record, findings } as ReviewRecord,
    {},
    { files, posts: [], startsAtBase: true, suggestionLabel },
  );

  const body = bodyOf(planned, []);
  const open = openListIn(body)?.entries ?? [];
  expect(open[0]?.finding.summary).toContain("No 99");
  expect(open.length).toBeGreaterThan(40);
  expect(open.length).toBeLessThan(100);

  const isPartialAfter = (posts: Post[]) => openListIn(bodyOf(plan([LEAK], posts), []))?.isPartial;
  expect(openListIn(body)?.isPartial).toBe(true);
  expect(isPartialAfter(posted([{ body }]))).toBe(true);
  expect(isPartialAfter([])).toBeFalsy();
});
