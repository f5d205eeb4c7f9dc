import { expect, test } from "vitest";
import { placeComment } from "./comment-position.ts";

const FILES = [
  {
    path: "a.ts",
    previousPath: "old.ts",
    patch: "@@ -1,3 +1,4 @@\n x\n+new\n y\n z\n@@ -20 +21 @@\n y",
  },
  { path: "gone.ts", patch: "@@ -1,2 +0,0 @@\n-x\n-y" },
  { path: "huge.ts" },
];

test.each([
  ["a.ts", { startLine: 4 }, { lines: { side: "new", first: 4, last: 4 }, otherLine: 3 }],
  ["a.ts", { startLine: 2 }, { lines: { side: "new", first: 2, last: 2 }, otherLine: undefined }],
  ["a.ts", { startLine: 21, endLine: 30 }, { lines: { first: 21, last: 21 }, otherLine: 20 }],
  ["a.ts", { startLine: 2, endLine: 21 }, { lines: { side: "new", first: 2, last: 4 } }],
  [
    "old.ts",
    { startLine: 20, side: "base" },
    { path: "a.ts", lines: { side: "old", last: 20 }, otherLine: 21 },
  ],
  [
    "gone.ts",
    { startLine: 2, side: "base" },
    { lines: { side: "old", last: 2 }, otherLine: undefined },
  ],
] as const)("comments on %s at %j", (path, location, placement) => {
  expect(placeComment({ path, location }, FILES)).toMatchObject(placement);
});

test.each([
  { path: "a.ts", location: { startLine: 5, endLine: 20 } },
  { path: "a.ts", location: { startLine: 1 }, unlocated: true as const },
  { path: "a.ts" },
  { path: "gone.ts", location: { startLine: 1 } },
  { path: "huge.ts", location: { startLine: 1 } },
  { path: "other.ts", location: { startLine: 1 } },
])("has no line for %j", (finding) => {
  expect(placeComment(finding, FILES)).toBeUndefined();
});
