// An imported file is untrusted. Beyond matching the schema, each review must be consistent,
// since pages and totals rely on that.

import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
// Through `z.core`, every process would get all of zod's translations in its bundle.
import { toDotPath } from "zod/v4/core";
import { findingsOf } from "#server/report/findings.ts";
import { clip, isPanelRecord } from "#server/report/wording.ts";
import {
  type ExportedLine,
  type ExportedReview,
  exportedDismissalSchema,
  exportedEvaluationSchema,
  exportedReviewSchema,
} from "#server/schema/exported-review.ts";
import { panelRecordSchema, singleRecordSchema } from "#server/schema/record.ts";
import type { Usage } from "#server/schema/usage.ts";
import { InvalidLine } from "./lines.ts";
import { portable } from "./portable.ts";

const CLOCK_SKEW_MS = 24 * 60 * 60_000;
const MAX_NUMBER = 1e12;
const FINDING_ID = /^[CF][1-9]\d{0,5}$/;

// The union of records would read a damaged panel's as a single review's, and name no field.
const PANEL = exportedReviewSchema.extend({ record: panelRecordSchema });
const SINGLE = exportedReviewSchema.extend({ record: singleRecordSchema });
const panelShape = z.object({ record: z.object({ strategy: z.string() }) });
const dismissalShape = z.object({ dismissed: z.object({}) });
const evaluationShape = z.object({ evaluation: z.object({}) });
const versionShape = z.object({ exportVersion: z.number() });

/** Consistency checks, keyed by their error message. */
const RULES: Record<string, (review: ExportedReview) => boolean> = {
  "its id, start or demo mark is not its record's": ({ id, startedAt, request, record }) =>
    record.id === id && record.startedAt === startedAt && record.demo === request.demo,

  "its events are out of order, missing, or another review's": ({ id, events }) =>
    events.every(({ runId, seq }, index) => runId === id && seq === index + 1),

  "its events do not end with its record": ({ events, record }) => {
    const ending = events.find((event) => event.type === "panel.completed");
    return ending === events.at(-1) && isDeepStrictEqual(ending?.meta, record);
  },

  "its record does not have the reviewers of its request": ({ request, record }) =>
    record.reviewers.length === request.reviewers.length &&
    isPanelRecord(record) === request.reviewers.length > 1,

  "a finding's id is malformed or repeated": ({ record }) => {
    const ids = findingsOf(record).map(({ id }) => id);
    return ids.every((id) => FINDING_ID.test(id)) && new Set(ids).size === ids.length;
  },

  "its triage names a finding that it does not have": ({ record, triage }) => {
    const ids = new Set(findingsOf(record).map(({ id }) => id));
    return Object.keys(triage).every((id) => ids.has(id));
  },

  "a time in it is before 1970 or in the future": ({ startedAt, events, triage }) =>
    [startedAt, ...[...events, ...Object.values(triage)].map(({ at }) => at)].every(
      (time) => time >= 0 && time <= Date.now() + CLOCK_SKEW_MS,
    ),

  "a duration, token count or cost is negative or impossibly large": ({ record }) =>
    [record, ...record.reviewers]
      .flatMap(({ durationMs, usage }) => [durationMs, ...figuresOf(usage)])
      .every((figure) => figure >= 0 && figure <= MAX_NUMBER),
};

/** The review, dismissal or evaluation on a line, validated. Throws an InvalidLine otherwise. */
export function checkLine({ line, text }: { line: number; text: string }): ExportedLine {
  const value = parseJson(line, text);

  const version = versionShape.safeParse(value).data?.exportVersion;
  if (version === undefined) throw new InvalidLine(line, "is JSON, but not an exported review");
  if (version > 1) throw new InvalidLine(line, "was exported by a newer release of pi-review");

  if (dismissalShape.safeParse(value).success)
    return parseLine(line, value, exportedDismissalSchema);
  if (evaluationShape.safeParse(value).success)
    return parseLine(line, value, exportedEvaluationSchema);

  const schema: z.ZodType<ExportedReview> = panelShape.safeParse(value).success ? PANEL : SINGLE;
  const review = portable(parseLine(line, value, schema));
  for (const [fault, holds] of Object.entries(RULES)) {
    if (!holds(review)) throw new InvalidLine(line, `is damaged (${fault})`);
  }

  return review;
}

function parseLine<Line>(line: number, value: unknown, schema: z.ZodType<Line>): Line {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;

  const [{ path = [], message = "" } = {}] = error.issues;
  const fault = clip(`${toDotPath(path) || "the review"}: ${message}`, 200);
  throw new InvalidLine(line, `is damaged (${fault})`);
}

function parseJson(line: number, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidLine(line, "is not JSON, or is cut short");
  }
}

function figuresOf(usage: Usage | undefined): number[] {
  return Object.values(usage ?? {}).map(Number);
}
