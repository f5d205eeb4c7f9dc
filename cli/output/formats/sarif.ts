// The section numbers are those of SARIF 2.1.0.

import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Fix, Location, Log, Message, ReportingDescriptor, Result, Run } from "sarif";
import { fingerprintsOf } from "#server/pipeline/memory/fingerprint.ts";
import {
  failsGate,
  findingsOf,
  gaveResult,
  isUrgent,
  type Listed,
  plainWords,
} from "#server/report/findings.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { explain } from "#server/report/markdown.ts";
import { DEMO_NOTICE } from "#server/report/wording.ts";
import type { ReviewRecord } from "#server/schema/record.ts";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
const FINGERPRINT = "piReview/v1";

/** Viewers identify a result by its rule too, so the rule must not vary with the priority. */
const FINDING = describeRule("finding", "A defect that a review found.");
const GATE = describeRule("gate", "The review did not pass, for a reason that is no finding.");

export function render(record: ReviewRecord): string {
  const { id, status, demo } = record;
  const findings = findingsOf(record);
  const fingerprints = fingerprintsOf(findings);
  const results = findings.map((finding) => toResult(finding, fingerprints.get(finding) ?? ""));

  // Most viewers show only results, and an empty list would read as a pass.
  const hasFinished = gaveResult(record);
  const isExplained = status === "clean" || (hasFinished && findings.some(failsGate));
  const reason = message(demo ? DEMO_NOTICE : explain(record));
  if (!isExplained) {
    const partialFingerprints = fingerprintsFor(GATE.id);
    const locations = [locate({})];
    results.unshift({
      ruleId: GATE.id,
      level: "error",
      message: reason,
      locations,
      partialFingerprints,
    });
  }

  const notification = { level: hasFinished ? "note" : "error", message: reason } as const;
  return renderRun({
    invocations: [{ executionSuccessful: hasFinished, toolExecutionNotifications: [notification] }],
    results,
    properties: { id, status, noReview: demo },
  });
}

export function renderNoReview(notice: string): string {
  const notification = { level: "note", message: message(notice) } as const;

  return renderRun({
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: [notification] }],
    results: [],
    properties: { noReview: true },
  });
}

function renderRun(run: Omit<Run, "tool">): string {
  const driver = { name: "pi-review", version: PI_REVIEW_VERSION, rules: [FINDING, GATE] };
  const log: Log = { $schema: SCHEMA, version: "2.1.0", runs: [{ tool: { driver }, ...run }] };

  return jsonLine(log);
}

function toResult(finding: Listed, fingerprint: string): Result {
  const { id, priority, confidence, identity, dismissal, excused, preExisting } = finding;
  const failingLevel = isUrgent(priority) ? "error" : "warning";

  return {
    ruleId: FINDING.id,
    level: failsGate(finding) ? failingLevel : "note",
    message: message(plainWords(finding)),
    locations: [locate(finding)],
    relatedLocations: finding.alsoAt?.map((place, index) => ({ id: index + 1, ...locate(place) })),
    fixes: fixesOf(finding),
    partialFingerprints: fingerprintsFor(fingerprint),
    suppressions: dismissal
      ? [{ kind: "external", status: "accepted", justification: dismissal.reason }]
      : [],
    properties: { id, priority, confidence, identity, excused, preExisting },
  };
}

/** GitHub's code scanning reads only the second key, and its upload action keeps one that is given. */
function fingerprintsFor(fingerprint: string): Record<string, string> {
  return { [FINGERPRINT]: fingerprint, primaryLocationLineHash: `${fingerprint}:1` };
}

/** A region with no columns is whole lines, without the last one's line break (3.30.2). */
function fixesOf({ path, location, suggestion }: Listed): Fix[] | undefined {
  if (!path || !location || !suggestion) return undefined;

  const deletedRegion = { startLine: location.startLine, endLine: location.endLine };
  const replacements = [{ deletedRegion, insertedContent: { text: suggestion } }];
  return [{ artifactChanges: [{ artifactLocation: { uri: uriOf(path) }, replacements }] }];
}

/** GitHub rejects a result with no location, so one without a file is at the root. */
function locate({ path, location, unlocated }: Partial<Listed>): Location {
  const uri = path ? uriOf(path) : ".";
  const hasLines = path && location && !unlocated && location.side !== "base";
  const region = hasLines
    ? { startLine: location.startLine, endLine: location.endLine }
    : undefined;

  return { physicalLocation: { artifactLocation: { uri }, region } };
}

function uriOf(path: string): string {
  if (isAbsolute(path)) return pathToFileURL(path).href;
  return path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

/** A single brace would open a placeholder (3.11.5), and `[text](target)` a link (3.11.6). */
function message(text: string): Message {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

function describeRule(name: string, text: string): ReportingDescriptor {
  return {
    id: `pi-review/${name}`,
    shortDescription: { text },
    fullDescription: { text },
    help: { text },
  };
}
