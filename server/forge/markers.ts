// The hidden lines with which each of our posts begins. By them a later run finds the post, and a
// machine with no history knows which findings are open, and which one a reply dismisses. Only the
// start of a post is read, so no text of a model can pass for one.

import { hash } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as z from "zod";
import { type Listed, toDismissed } from "#server/report/findings.ts";
import { clip } from "#server/report/wording.ts";
import {
  type DismissedFinding,
  dismissedFindingSchema,
  openFindingSchema,
} from "#server/schema/memory.ts";
import type { ReviewRecord } from "#server/schema/record.ts";

/** Two keys of a finding. Either is enough to recognise its comment. */
export interface FindingKeys {
  fingerprint: string;
  identity: string;
}

/** What a dismissal of a finding would cover, as compressed JSON in base64. */
export type Memo = string;

/** A pull request's open findings, and when the last review that went into them started. */
const openListSchema = z.object({
  at: z.number(),
  entries: z.array(openFindingSchema),
  /** An open finding did not fit, in this list or one that it came from. */
  isPartial: z.boolean().optional(),
});
export type OpenList = z.infer<typeof openListSchema>;

const SUMMARY = "<!-- pi-review -->";
const FINDING = /^<!-- pi-review finding (\w+) (\w+) -->/;
const MEMO = /<!-- pi-review memo ([\w+/=]+) -->/g;
const OPEN = /<!-- pi-review open ([\w+/=]+) -->/;
const HEADER = /^(?:<!-- pi-review [^>]*-->\s*)+/;

const LONGEST_TEXT = 1500;
const SHORTENED_TEXT = 200;
const MAX_UNPACKED_BYTES = 2 ** 20;
const MAX_OPEN_LENGTH = 16_000;

export function summaryHeader(memos: Memo[], open: OpenList): string {
  return [SUMMARY, ...memos.map(memoLine), openLine(open)].join("\n");
}

export function commentHeader(
  { fingerprint, identity }: FindingKeys,
  memo: Memo | undefined,
): string {
  return [
    `<!-- pi-review finding ${fingerprint} ${identity} -->`,
    ...(memo ? [memoLine(memo)] : []),
  ].join("\n");
}

/** Empty for a post that is not one of ours, or a copy of one. */
export function headerOf(body: string): string {
  return HEADER.exec(body)?.[0] ?? "";
}

export function withoutHeader(body: string): string {
  return body.slice(headerOf(body).length);
}

export function isSummary(body: string): boolean {
  return body.startsWith(SUMMARY);
}

export function keysOf(body: string): FindingKeys | undefined {
  const [, fingerprint, identity] = FINDING.exec(body) ?? [];
  return fingerprint && identity ? { fingerprint, identity } : undefined;
}

export function memosIn(body: string): Memo[] {
  return [...headerOf(body).matchAll(MEMO)].map(([, memo = ""]) => memo);
}

/** Undefined if the summary has none, or a damaged one. */
export function openListIn(summary: string): OpenList | undefined {
  const [, packed = ""] = OPEN.exec(headerOf(summary)) ?? [];
  return openListSchema.safeParse(unpack(packed)).data;
}

export function withoutMemos(body: string): string {
  return headerOf(body).replace(MEMO, "") + withoutHeader(body);
}

/** By which a comment names a finding that has no thread. Another finding never has the same one. */
export function nameOfMemo(memo: Memo): string {
  return hash("sha256", memo).slice(0, 12);
}

/** Undefined if the review had no memory. */
export function toMemo(finding: Listed, record: ReviewRecord): Memo | undefined {
  const dismissed = toDismissed(finding, record);
  return dismissed?.anchor ? pack(dismissed, LONGEST_TEXT) : undefined;
}

/** Undefined if it is damaged. */
export function fromMemo(memo: Memo): Omit<DismissedFinding, "dismissal"> | undefined {
  return dismissedFindingSchema.omit({ dismissal: true }).safeParse(unpack(memo)).data;
}

function memoLine(memo: Memo): string {
  return `<!-- pi-review memo ${memo} -->`;
}

/** If they do not all fit, their texts are shortened, and then the last ones are left out. */
function openLine(list: OpenList, longest = LONGEST_TEXT): string {
  const packed = pack(list, longest);
  if (packed.length <= MAX_OPEN_LENGTH) return `<!-- pi-review open ${packed} -->`;

  const { at, entries } = list;
  const count = longest > SHORTENED_TEXT ? entries.length : Math.floor(entries.length * 0.9);
  const isPartial = list.isPartial || entries.slice(count).some(({ closed }) => !closed);
  return openLine({ at, entries: entries.slice(0, count), isPartial }, SHORTENED_TEXT);
}

function pack(data: unknown, longest: number): string {
  const json = JSON.stringify(data, (key, value) =>
    typeof value === "string" && key !== "path" ? clip(value, longest) : value,
  );
  return deflateRawSync(json).toString("base64");
}

function unpack(packed: string): unknown {
  try {
    const options = { maxOutputLength: MAX_UNPACKED_BYTES };
    return JSON.parse(inflateRawSync(Buffer.from(packed, "base64"), options).toString());
  } catch {
    return undefined;
  }
}
