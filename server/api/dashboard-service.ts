import type { HistoryEditor } from "#server/history/history.ts";
import type { Answer, FindingRef } from "#server/schema/answer.ts";
import type { Overrule } from "#server/schema/evaluation.ts";
import type { EvaluationReport } from "#server/schema/evaluation-report.ts";
import type { ReviewEvent } from "#server/schema/event.ts";
import type { RuleSuggestion } from "#server/schema/guard-log.ts";
import type { StoredReview } from "#server/schema/history.ts";
import type { OpenBranch } from "#server/schema/open-branch.ts";
import type { FormInput } from "#server/schema/options.ts";
import type { Posted, PostPreview } from "#server/schema/posting.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { FormSetup, ModelList, Preview, Revisions } from "#server/schema/review-form.ts";
import type { DefaultPanel, ProviderKey, Providers } from "#server/schema/settings-page.ts";
import type { Rerun, StartInput } from "#server/schema/start.ts";
import type { FileChange, Material, WholeFile } from "#server/schema/target.ts";
import type { UserErrorData } from "#server/schema/user-error.ts";
import { UserError } from "#server/user-error.ts";

export type ReviewLookup =
  /** Its URL has been issued, but its target is not frozen yet. */
  | { state: "starting"; demo?: true }
  /** It was rejected before any model was called. */
  | { state: "refused"; userError: UserErrorData; demo?: true }
  | { state: "opened"; review: StoredReview };

/**
 * The dashboard process's API for pages, actions and routers. Next bundles a separate copy of each
 * module for each of them, so all shared state lives in this one global object.
 */
export interface DashboardService {
  /** Opens the history and ends interrupted reviews. Throws a UserError if it is unreadable. */
  history(): Promise<HistoryEditor>;
  /** Also finds this server's reviews that are not stored in history. */
  find(id: string): Promise<ReviewLookup | undefined>;
  material(id: string): Promise<Material | undefined>;
  /** The files that are stored whole. Empty until the review has ended. */
  listFiles(id: string): Promise<Omit<WholeFile, "text">[]>;
  file(id: string, path: string): Promise<WholeFile | undefined>;
  /**
   * Yields the events after `afterSeq` in batches: past ones, then live ones. Waits for a review
   * that is starting. Ends after `panel.completed`, or without events if the review was refused.
   */
  follow(id: string, afterSeq: number, signal?: AbortSignal): AsyncIterable<ReviewEvent[]>;
  start(input: StartInput): Promise<{ id: string }>;
  startService(): Promise<StartService>;
  findingService(): Promise<FindingService>;
  settingsService(): Promise<SettingsService>;
  /** What `post` would publish on the reviewed pull request, with the last caller's token. */
  previewPost(id: string): Promise<PostPreview>;
  post(id: string): Promise<Posted>;
  evaluationReport(id: string, budgetUsd?: number): Promise<EvaluationReport>;
  overrule(change: Overrule): Promise<void>;
  /** Permit rules for the guard that the user's settings do not have yet. */
  suggestRules(since?: number): Promise<RuleSuggestion[]>;
  cancel(id: string): Promise<void>;
  /** Records that an open page is navigating to this round, so the CLI need not open a new tab. */
  markFollowed(id: string): void;
  /** Yields at once, and then whenever a review starts or ends, until `signal` aborts. */
  watch(signal?: AbortSignal): AsyncIterable<void>;
}

export const DASHBOARD_SERVICE = Symbol.for("pi-review.dashboard");

export function dashboardService(): DashboardService {
  const service: DashboardService | undefined = Reflect.get(globalThis, DASHBOARD_SERVICE);
  if (!service) throw new Error("The dashboard runs only in its own server: use `pi-review ui`.");

  return service;
}

/** Has either `data` or `userError`. */
export interface ApiResult<Data> {
  data?: Data;
  userError?: UserErrorData;
}

/** What rerunning a stored review would do. Shown to the user for confirmation. */
export interface Preflight
  extends Pick<ReviewRequest, "cwd" | "target" | "reviewers" | "budget" | "demo"> {
  /** The reviewers whose reports a retry keeps. */
  kept: string[];
  hasPipedText: boolean;
}

/** What pages need to know before they start a review. Each may throw a UserError. */
export interface StartService {
  setup(): Promise<FormSetup>;
  listModels(): Promise<ModelList>;
  revisions(cwd: string, signal?: AbortSignal): Promise<Revisions>;
  preview(target: FormInput, signal?: AbortSignal): Promise<Preview>;
  preflight(rerun: Rerun): Promise<Preflight>;
  /** The reviews on this review's saved session, itself included, oldest first. */
  thread(id: string): Promise<StoredReview[]>;
}

/** What a user does with findings, besides triage. Each may throw a UserError. */
export interface FindingService {
  /** Stores the answer too. */
  ask(finding: FindingRef, question: string): Promise<Answer>;
  /** The file that `apply` would write, and the change to it. */
  previewEdit(finding: FindingRef): Promise<{ file: string; change: FileChange }>;
  apply(finding: FindingRef): Promise<{ isFixed: boolean }>;
  /** The cited paths that an editor could open now. */
  filesOnDisk(id: string): Promise<string[]>;
  open(): Promise<OpenBranch[]>;
}

/** Each may throw a UserError. */
export interface SettingsService {
  providers(): Promise<Providers>;
  /** Saves the key in Pi's own store. */
  connect(key: ProviderKey): Promise<void>;
  defaultPanel(): Promise<DefaultPanel>;
  /** The models that `setup` would propose from these providers. */
  propose(providers: string[]): Promise<string[]>;
  savePanel(models: string[]): Promise<void>;
}

/** Throws a UserError if the review was deleted after the page was rendered. */
export async function requireReview(
  id: string,
  service: Pick<DashboardService, "find">,
): Promise<StoredReview> {
  const lookup = await service.find(id);
  if (lookup?.state === "opened") return lookup.review;

  throw new UserError("this review is no longer in history.", "Start a new review.");
}
