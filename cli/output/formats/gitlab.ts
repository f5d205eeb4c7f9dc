// GitLab's Code Quality report.

import { fingerprintsOf } from "#server/pipeline/memory/fingerprint.ts";
import { failsGate, findingsOf, gaveResult, type Listed } from "#server/report/findings.ts";
import { jsonLine } from "#server/report/json-line.ts";
import { withoutPriorityTag } from "#server/report/priority.ts";
import { clip, DEMO_NOTICE, describeGate, oneLine } from "#server/report/wording.ts";
import type { ReviewRecord } from "#server/schema/record.ts";

interface Violation {
  description: string;
  check_name: string;
  fingerprint: string;
  severity: string;
  location: { path: string; lines: { begin: number } };
}

/** By priority, for a finding that fails the gate. */
const SEVERITIES = ["blocker", "critical", "major", "minor"];
const LONGEST_DESCRIPTION = 1000;

export function render(record: ReviewRecord): string {
  const findings = findingsOf(record);
  const fingerprints = fingerprintsOf(findings);
  const violations = findings
    .filter(({ dismissal }) => !dismissal)
    .map((finding) => toViolation(finding, fingerprints.get(finding) ?? ""));

  // An empty list reads as a pass.
  const isExplained = record.status === "clean" || (gaveResult(record) && findings.some(failsGate));
  if (isExplained && !record.demo) return jsonLine(violations);

  const gate: Violation = {
    description: record.demo ? DEMO_NOTICE : describeGate(record),
    check_name: "pi-review/gate",
    fingerprint: "pi-review/gate",
    severity: "blocker",
    location: locate({}),
  };
  return jsonLine([gate, ...violations]);
}

export function renderNoReview(): string {
  return jsonLine([]);
}

function toViolation(finding: Listed, fingerprint: string): Violation {
  const { priority, summary, evidence } = finding;

  return {
    description: clip(
      oneLine(`P${priority}: ${withoutPriorityTag(summary)}. ${evidence}`),
      LONGEST_DESCRIPTION,
    ),
    check_name: "pi-review/finding",
    fingerprint,
    severity: (failsGate(finding) && SEVERITIES[priority]) || "info",
    location: locate(finding),
  };
}

/** Every entry needs a path and a line. */
function locate({ path = ".", location, unlocated }: Partial<Listed>): Violation["location"] {
  const hasLine = location && !unlocated && location.side !== "base";
  return { path, lines: { begin: hasLine ? location.startLine : 1 } };
}
