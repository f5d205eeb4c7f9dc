import { expect, test } from "vitest";
import { withDeferredTables } from "./deferred-tables.ts";

test("a deferred table is built at its first use, and then works as any other", async () => {
  const real = [RegExp, Intl.Segmenter];
  const pattern = (source: string) => new RegExp(source, "v");

  const { emoji, unfinished, segmenter } = await withDeferredTables(async () => ({
    emoji: pattern(String.raw`\p{RGI_Emoji}`),
    unfinished: pattern("("),
    segmenter: new Intl.Segmenter(),
  }));

  expect(() => unfinished.test("")).toThrow(SyntaxError);
  expect("a👍🏽b".replace(emoji, "-")).toBe("a-b");
  expect(emoji instanceof RegExp).toBe(true);
  expect([...segmenter.segment("a👍🏽")]).toHaveLength(2);
  expect([RegExp, Intl.Segmenter]).toStrictEqual(real);
});
