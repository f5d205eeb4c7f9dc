import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type DashboardService,
  type Preflight,
  requireReview,
  type StartService,
} from "#server/api/dashboard-service.ts";
import { demoRequest } from "#server/demo/request.ts";
import { fetchPullRequest } from "#server/forge/pull-request.ts";
import { recentRevisions } from "#server/pipeline/target/git/refs.ts";
import { prepareInstructions, withFreshTeamRules } from "#server/request/plan-review.ts";
import { planRerun, type RerunPlan } from "#server/request/rerun.ts";
import type { StoredReview } from "#server/schema/history.ts";
import { keptReports } from "#server/schema/job.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { FormSetup, ModelList, Revisions } from "#server/schema/review-form.ts";
import type { Rerun, StartInput } from "#server/schema/start.ts";
import { isUserError, UserError } from "#server/user-error.ts";
import type { Lifetime } from "./lifetime.ts";
import { runPiTask } from "./pi-tasks/run.ts";
import { planForm, previewTarget, readFormSetup, resolveDirectory } from "./review-form.ts";
import type { Run, Runs } from "./runs.ts";
import { SharedCalls } from "./shared-calls.ts";

type BrowserInput = Exclude<StartInput, { from: "cli" }>;

interface Dependencies {
  runs: Runs;
  lifetime: Lifetime;
  service: Pick<DashboardService, "find" | "material" | "history">;
}

/** After this, the same request is a new one: its files may have changed. */
const SAME_START_MS = 2000;

/** Starts reviews requested from the browser. */
export class BrowserStartService implements StartService {
  readonly preview = previewTarget;

  readonly #dependencies: Dependencies;
  /** The latest run on each session file, until its worker has gone. */
  readonly #onSession = new Map<string, Run>();
  readonly #starts = new SharedCalls<{ id: string }>();
  readonly #listings = new SharedCalls<ModelList>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** A repeated request gets the same review. So does a second retry while the first one runs. */
  start(input: BrowserInput): Promise<{ id: string }> {
    const lasts = ({ id }: { id: string }): Promise<unknown> =>
      Promise.all([
        sleep(SAME_START_MS),
        input.from === "retry" && this.#dependencies.runs.get(id)?.supervisor?.done,
      ]);

    return this.#starts.call(input, () => this.#start(input), lasts);
  }

  /** Not cached, so that a new login shows at once. */
  listModels(): Promise<ModelList> {
    return this.#listings.call("models", () =>
      runPiTask("models", undefined).catch((error: unknown) => {
        if (isUserError(error)) return { models: [], problem: error.data };
        throw error;
      }),
    );
  }

  /** Resolves once the review has begun, so that a start-up error reaches the requesting page. */
  async #start(input: BrowserInput): Promise<{ id: string }> {
    const { request, piped } = await this.#plan(input);
    const run = this.#reserve(request);
    const { supervisor } = await this.#dependencies.runs.start(run.ticket, request);

    for await (const notice of supervisor?.notices ?? []) {
      if (notice.type === "input-wanted") supervisor?.send({ type: "input", text: piped });
      if (notice.type === "event") break;
      if (notice.type === "refused") throw UserError.from(notice.userError);
    }

    return { id: run.id };
  }

  setup(): Promise<FormSetup> {
    return readFormSetup(this.#dependencies.service.history);
  }

  async revisions(cwd: string, signal?: AbortSignal): Promise<Revisions> {
    return recentRevisions(resolveDirectory(cwd), process.env, signal);
  }

  async preflight(rerun: Rerun): Promise<Preflight> {
    const { request: stored, piped } = await this.#planRerun(rerun);
    const isRepeat = rerun.from === "again" && !stored.demo;
    const request = isRepeat ? await withFreshTeamRules(stored) : stored;
    const { cwd, target, reviewers, budget, demo, job } = request;

    return {
      cwd,
      target,
      reviewers,
      budget,
      demo,
      kept: keptReports(job).map(({ reviewerId }) => reviewerId),
      hasPipedText: piped !== undefined,
    };
  }

  async thread(id: string): Promise<StoredReview[]> {
    const review = await requireReview(id, this.#dependencies.service);
    const file = review.request.session?.file;
    if (file === undefined) return [];

    const { history, find } = this.#dependencies.service;
    const lookups = await Promise.all((await (await history()).onSession(file)).map(find));
    return lookups.flatMap((lookup) => (lookup?.state === "opened" ? lookup.review : []));
  }

  async #plan(input: BrowserInput): Promise<RerunPlan> {
    if (input.from === "demo") return { request: demoRequest(tmpdir()) };
    if (input.from === "form") return { request: await planForm(input.choices) };

    const question = input.from === "follow-up" ? await this.#question(input) : undefined;
    const plan = await this.#planRerun({ ...input, question });
    if (input.from !== "again" || plan.request.demo) return plan;

    return { ...plan, request: await withFreshTeamRules(await withLatestHead(plan.request)) };
  }

  async #planRerun(rerun: Rerun & { question?: string }): Promise<RerunPlan> {
    const { service } = this.#dependencies;
    const review = await requireReview(rerun.id, service);
    if (review.request.demo && rerun.from === "again") return { request: demoRequest(tmpdir()) };

    const piped = async (): Promise<string | undefined> =>
      (await service.material(review.id))?.piped;
    return planRerun(rerun, { review, piped, history: service.history });
  }

  async #question({ id, question }: { id: string; question: string }): Promise<string> {
    const words = prepareInstructions(question);
    if (!words) throw new UserError("the question is empty.", "Write one.");
    if ((await this.thread(id)).some(({ record }) => !record)) throw sessionBusyError();

    return words;
  }

  /** Keeps the server alive, and locks the review's session file, while the review runs. */
  #reserve({ cwd, session }: ReviewRequest): Run {
    const file = session?.file ?? "";
    const other = this.#onSession.get(file);

    // Two workers appending to one session would each lose the other's turn.
    if (other && !other.supervisor?.record && !other.supervisor?.userError)
      throw sessionBusyError();

    const release = this.#dependencies.lifetime.hold("review");
    const run = this.#dependencies.runs.reserve({ cwd, env: process.env });
    if (file) this.#onSession.set(file, run);

    void run.started.then(async (supervisor) => {
      await supervisor?.done;
      if (this.#onSession.get(file) === run) this.#onSession.delete(file);
      release();
    });
    return run;
  }
}

/** A rerun of a pull request reviews its latest head. */
async function withLatestHead(request: ReviewRequest): Promise<ReviewRequest> {
  const { cwd, target } = request;
  const url = target.change?.kind === "base" ? target.change.pullRequest?.url : undefined;
  if (!url) return request;

  const change = await fetchPullRequest(url, { cwd, env: process.env });
  return { ...request, target: { ...target, change } };
}

function sessionBusyError(): UserError {
  return new UserError(
    "the reviewer is still answering an earlier question.",
    "Ask once it has finished.",
  );
}
