import { isPanelRecord } from "#server/report/wording.ts";
import type { ReviewOpening } from "#server/schema/history.ts";
import type { ReviewRecord } from "#server/schema/record.ts";
import { EVALUATION, EVERY_REVIEW, tagOf, termsOf } from "./terms.ts";

interface Searchable extends ReviewOpening {
  models: string[];
  record?: ReviewRecord;
}

/** The terms of a review's row in the search index. */
export function documentOf(review: Searchable): string {
  const texts = new Set([...targetTexts(review), ...findingTexts(review.record)]);
  return [...tagsOf(review), ...termsOf([...texts].join("\n"))].join(" ");
}

function tagsOf({ request, target: { repository }, models, record }: Searchable): string[] {
  const repositories = repository ? [repository.id, repository.name] : [];
  const modelNames = models.flatMap((model) => [model, model.slice(model.indexOf("/") + 1)]);

  return [
    EVERY_REVIEW,
    ...(request.evaluation ? [EVALUATION] : []),
    tagOf("status", record?.status ?? "running"),
    tagOf("mode", request.mode.name),
    ...repositories.map((name) => tagOf("repository", name)),
    ...(repository?.branch ? [tagOf("branch", repository.branch)] : []),
    ...modelNames.map((name) => tagOf("model", name)),
  ];
}

function targetTexts({ id, request, target, coverage }: Searchable): (string | undefined)[] {
  return [
    id,
    target.label,
    target.repository?.name,
    target.repository?.branch,
    target.headCommit,
    request.target.instructions,
    ...request.target.paths,
    ...coverage.map(({ path }) => path),
  ];
}

/** On a panel, every reviewer's own wording. */
function findingTexts(record: ReviewRecord | undefined): (string | undefined)[] {
  if (!record) return [];

  const findings = isPanelRecord(record)
    ? record.sourceFindings.map(({ finding }) => finding)
    : record.findings;

  return findings.flatMap(
    ({ summary, path, evidence, impact, recommendation, quote, alsoAt = [] }) => [
      summary,
      path,
      evidence,
      impact,
      recommendation,
      quote,
      ...alsoAt.map((place) => place.path),
    ],
  );
}
