import type { Answer } from "#server/schema/answer.ts";
import type { CaseResult, Evaluation, EvaluationSummary } from "#server/schema/evaluation.ts";
import type { ReviewEvent } from "#server/schema/event.ts";
import type { ExportedLine } from "#server/schema/exported-review.ts";
import type { DecisionPage, DecisionQuery, RuleCounts } from "#server/schema/guard-log.ts";
import type {
  EarlierReview,
  HistoryEntry,
  Post,
  ReviewOpening,
  StoredReview,
} from "#server/schema/history.ts";
import type { HistoryFacets, HistoryFilter } from "#server/schema/history-filter.ts";
import type { Insights, InsightsScope } from "#server/schema/insights.ts";
import type { Memory, OpenFinding, StoredDismissal } from "#server/schema/memory.ts";
import type { Material, TargetSummary, WholeFile } from "#server/schema/target.ts";
import type { Triage, TriageChange } from "#server/schema/triage.ts";
import type { EarlierQuery } from "./earlier-review.ts";
import type { LatestQuery } from "./latest.ts";
import type { Checkout } from "./scope.ts";

export interface HistoryOptions {
  dataDirectory: string;
  migrationsDirectory: string;
}

export interface ReviewSelection extends HistoryFilter {
  /** Leaves out the reviews that are running. */
  ended?: boolean;
  /** Selects the reviews that `eval` ran as well as the others. */
  withEvaluations?: boolean;
}

export interface Page extends ReviewSelection {
  /** Without one, all. */
  limit?: number;
  /** The id of the last entry of the page before. */
  before?: string;
}

/** Enough of a review, before it starts, to tell which loop it continues. */
export interface PlannedReview extends Pick<ReviewOpening, "request" | "startedAt"> {
  target: Pick<TargetSummary, "root" | "repository">;
}

export interface ImportCounts {
  reviews: number;
  dismissals: number;
}

export interface HistoryReader {
  /** Newest first. */
  list(page: Page): Promise<HistoryEntry[]>;
  /** Oldest first. */
  ids(selection: ReviewSelection): Promise<string[]>;
  size(): Promise<number>;
  /** The values to filter by. With a repository, only its branches are listed. */
  facets(repository?: string): Promise<HistoryFacets>;
  insights(scope: InsightsScope): Promise<Insights>;
  /** By the id of the finding; one that is undecided is absent. */
  triage(id: string): Promise<Record<string, Triage>>;
  /** Throws a UserError that names the candidates, or the recent ids, unless one id matches. */
  resolveId(prefix: string): Promise<string>;
  /** The id of the newest review of a checkout's branch, or of a commit. */
  latest(query: LatestQuery): Promise<string | undefined>;
  /** What a branch's next review has to account for, with the closed and the dismissed ones. */
  openFindings(checkout: Checkout): Promise<OpenFinding[]>;
  /** Each branch, pull request or directory that has an open finding. */
  openCheckouts(): Promise<Checkout[]>;
  /** To the questions about a review's findings, oldest first. */
  answers(id: string): Promise<Answer[]>;
  entry(id: string): Promise<HistoryEntry | undefined>;
  get(id: string): Promise<StoredReview | undefined>;
  /** All the rounds of this review's loop, itself included, first to last. */
  rounds(id: string): Promise<HistoryEntry[]>;
  /** The rounds so far of the loop that such a review would continue; none if it starts one. */
  earlierRounds(planned: PlannedReview): Promise<HistoryEntry[]>;
  /** What the repository's earlier reviews found, whether or not this one is stored. */
  recall(review: ReviewOpening): Promise<Memory>;
  /** The review that an incremental one of this target would build on. */
  earlierReview(query: EarlierQuery): Promise<EarlierReview | undefined>;
  /** Newest first: the user's dismissals that apply to one repository or directory, or else all. */
  dismissals(checkout?: Checkout): Promise<StoredDismissal[]>;
  /** The ids of the reviews that kept or continued this session file, oldest first. */
  onSession(file: string): Promise<string[]>;
  material(id: string): Promise<Material | undefined>;
  /** The changed and cited files that are stored whole: all of them, or the one at `path`. */
  files(id: string, path?: string): Promise<WholeFile[]>;
  listFiles(id: string): Promise<Omit<WholeFile, "text">[]>;
  events(id: string, afterSeq?: number): Promise<ReviewEvent[]>;
  /** The reviews that have not ended, each with the address of its supervisor's socket. */
  unfinished(): Promise<{ id: string; address: string }[]>;
  /** The most recently run first. */
  evaluations(): Promise<EvaluationSummary[]>;
  evaluation(id: string): Promise<Evaluation | undefined>;
  /** The commands that the guard reviewed or blocked. */
  decisions(query: DecisionQuery): Promise<DecisionPage>;
  /** How many of those are from before this time. */
  countDecisions(until: number): Promise<number>;
  countRules(since: number): Promise<RuleCounts>;
}

/** What a user may do to reviews that have ended. */
export interface HistoryEditor extends HistoryReader {
  /** Resolves to the review's triage as it now is. Refuses an unknown review or finding. */
  setTriage(change: TriageChange): Promise<Record<string, Triage>>;
  addAnswer(id: string, answer: Answer): Promise<void>;
  /** Combines it with what is stored under its id. */
  addEvaluation(evaluation: Evaluation): Promise<void>;
  addCaseResult(evaluationId: string, result: CaseResult): Promise<void>;
  removeEvaluation(id: string): Promise<void>;
  /** Does nothing for a review that is not stored. */
  setPosted(id: string, post: Post): Promise<void>;
  /** Revokes these dismissals, so that their findings count again. */
  liftDismissals(entries: StoredDismissal[]): Promise<void>;
  /** Resolves to how many there were to delete. If one is running, it refuses and deletes none. */
  remove(ids: string[]): Promise<number>;
}

export interface History extends HistoryEditor {
  begin(
    review: ReviewOpening & { material: Material; address: string; models: string[] },
  ): Promise<void>;
  /**
   * Stores a review's next events in one transaction; `panel.completed` ends the review. An event
   * replaces any stored at or after its `seq`, so a supervisor wrongly presumed dead overwrites that ending.
   */
  append(id: string, events: ReviewEvent[]): Promise<void>;
  addFiles(id: string, files: WholeFile[]): Promise<void>;
  /** As `append`, for a dead supervisor: does nothing if the review has ended meanwhile. */
  appendIfUnfinished(id: string, events: ReviewEvent[]): Promise<void>;
  /** Stores validated lines of an export in one transaction, skipping those already stored. */
  add(lines: ExportedLine[]): Promise<ImportCounts>;
  /** Deletes the guard's decisions from before this time. Resolves to how many. */
  removeDecisions(until: number): Promise<number>;
  /** Rewrites the file without what was deleted. It holds the write lock throughout. */
  compact(): Promise<void>;
  close(): void;
}
