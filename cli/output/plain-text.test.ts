import { expect, test } from "vitest";
import { PlainStream, plainBlock } from "./plain-text.ts";

const TEXT =
  "::x\n  ::error::a::b ###[group]\na\r\n\u001b[2Jb\tc\nPI_REVIEW_META_JSON: {}\nsee PI_REVIEW_X\rd\u009b\nPI";
const PLAIN =
  "\\::x\n  \\::error::a::b ###\\[group]\na\n\ufffd[2Jb\tc\n PI_REVIEW_META_JSON: {}\nsee PI_REVIEW_X\ufffdd\ufffd\nPI";

test("replaces control characters, and breaks forged markers and workflow commands", () => {
  expect(plainBlock(TEXT)).toBe(PLAIN);
});

test("does the same to a stream in pieces of any size, and ends its last line", () => {
  for (let size = 1; size <= TEXT.length; size++) {
    const stream = new PlainStream();
    const pieces = TEXT.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];

    expect(pieces.map((piece) => stream.push(piece)).join("") + stream.endLine()).toBe(
      `${PLAIN}\n`,
    );
  }
});
