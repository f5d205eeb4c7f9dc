import * as z from "zod";
import { policySchema } from "#server/config/policy.ts";
import { dismissalsSchema } from "#server/config/shared-dismissals.ts";
import * as library from "#server/report/library.ts";
import { writtenCaseSchema } from "#server/schema/evaluation.ts";
import { evaluationReportSchema } from "#server/schema/evaluation-report.ts";
import { storedDismissalSchema } from "#server/schema/memory.ts";

/** Each becomes `docs/schemas/<name>.json`. */
const DOCUMENTS: Record<string, z.ZodType> = {
  record: library.reviewRecordSchema,
  event: library.reviewEventSchema,
  "codex-review": library.codexReviewSchema,
  "history-entry": library.historyEntrySchema,
  status: library.reviewStatusSchema,
  "exported-review": library.exportedReviewSchema,
  dismissal: storedDismissalSchema,
  estimate: library.estimateSchema,
  case: writtenCaseSchema,
  "evaluation-report": evaluationReportSchema,
  metrics: library.metricsSchema,
  "session-receipt": library.sessionReceiptSchema,
  "lifecycle-receipt": library.lifecycleReceiptSchema,
  "model-manifest": library.modelManifestSchema,
  policy: policySchema,
  dismissals: dismissalsSchema,
  "submit-review": library.submissionSchema,
  "submit-merges": library.mergesSchema,
  "submit-verdict": library.verdictSchema,
};

/** Shapes that recur are written once, under `$defs`. */
const DEFINITIONS: Record<string, z.ZodType> = {
  PanelRecord: library.panelRecordSchema,
  SingleRecord: library.singleRecordSchema,
  Finding: library.findingSchema,
  Cluster: library.clusterSchema,
  Outcome: library.outcomeSchema,
  Target: library.targetSummarySchema,
  CoverageEntry: library.coverageEntrySchema,
  Usage: library.usageSchema,
};

for (const [id, schema] of Object.entries(DEFINITIONS)) z.globalRegistry.add(schema, { id });

/** The text of each JSON Schema, by its file's name. */
export function renderJsonSchemas(): Record<string, string> {
  const files = Object.entries(DOCUMENTS).map(([name, schema]) => {
    // As `input`, an object that may gain keys in a later release is left open.
    const document = z.toJSONSchema(schema, { io: "input" });
    return [`${name}.json`, `${JSON.stringify(document, null, 2)}\n`];
  });

  return Object.fromEntries(files);
}
