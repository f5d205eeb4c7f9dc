// The process that holds all the reviewers of one review. Its supervisor starts it and ends it.

import { flushCompileCache } from "node:module";
import { openRuntime } from "#server/pi/runtime.ts";
import { estimateOf } from "#server/pipeline/estimate.ts";
import { type Concern, LATE_INPUT } from "#server/pipeline/gate/concerns.ts";
import { prepareReviewers, type ReviewRun } from "#server/pipeline/prepare.ts";
import { runReview } from "#server/pipeline/run.ts";
import type { EventBody } from "#server/schema/event.ts";
import type { EarlierReview } from "#server/schema/history.ts";
import { type Memory, NO_MEMORY } from "#server/schema/memory.ts";
import type { UserErrorData } from "#server/schema/user-error.ts";
import { isUserError, messageOf, UserError } from "#server/user-error.ts";
import { processChannel } from "./channel.ts";
import type { StartMessage, SupervisorMessage, WorkerMessage } from "./messages.ts";
import { killGroup } from "./processes.ts";
import { removeScratch } from "./scratch.ts";

const cancellation = new AbortController();
const input = Promise.withResolvers<{ text?: string; userError?: UserErrorData }>();
const memory = Promise.withResolvers<Memory>();
const earlier = Promise.withResolvers<EarlierReview | undefined>();
const recorded = Promise.withResolvers<void>();
const concerns: Concern[] = [];
let scratch: string | undefined;

process.title = "pi-review worker";
process.on("SIGTERM", () => cancel("cancelled: the worker was told to stop"));
process.on("uncaughtException", crash);

const supervisor = processChannel<SupervisorMessage, WorkerMessage>(process);
const { send } = supervisor;

for await (const message of supervisor.messages) {
  if (message.type === "start") work(message).catch(crash);
  else if (message.type === "input") input.resolve(message);
  else if (message.type === "memory") memory.resolve(message.memory);
  else if (message.type === "earlier") earlier.resolve(message.earlier);
  else if (message.type === "recorded") recorded.resolve();
  else if (message.type === "late-input") concerns.push(LATE_INPUT);
  else if (message.type === "cancel") cancel(message.reason);
}

// The supervisor has died, so nobody is left to take the result or to clean up.
if (scratch) removeScratch(scratch);
killGroup(process.pid, "SIGKILL");

async function work(start: StartMessage): Promise<void> {
  const { request } = start;
  scratch = start.scratch;

  try {
    enter(request.cwd);

    if (request.policyError) throw UserError.from(request.policyError);

    const run = await createRun(start);
    if (request.job.kind === "estimate") {
      const { context, models } = await prepareReviewers(run);
      send({ type: "estimate", estimate: estimateOf(context, models) });
      return;
    }

    const meta = await runReview(run);
    // Node writes the cache at exit, but a worker that has finished is killed.
    flushCompileCache();
    emit({ type: "panel.completed", meta });
  } catch (error) {
    if (!isUserError(error) || cancellation.signal.aborted) throw error;
    send({ type: "refused", userError: error.data });
  }
}

async function createRun(start: StartMessage): Promise<ReviewRun> {
  const { request } = start;
  const warn = (message: string): void => send({ type: "warning", message });
  request.warnings?.forEach(warn);

  const demo =
    request.demo &&
    (await (await import("#server/demo/open-demo.ts")).openDemo(start.scratch, warn));

  return {
    ...start,
    cwd: demo?.cwd ?? request.cwd,
    env: demo?.env ?? process.env,
    signal: cancellation.signal,
    concerns,
    emit,
    readInput,
    openPi: async () => demo?.pi ?? openRuntime(warn),
    keepFiles: (files) => send({ type: "files", files }),
    countResponse: (response) => send({ type: "response", response }),
    publishLifecycle: (receipt) => send({ type: "lifecycle", receipt }),
    readMemory(): Promise<Memory> {
      send({ type: "memory-wanted" });
      return memory.promise;
    },
    readEarlierReview(target, id): Promise<EarlierReview | undefined> {
      send({ type: "earlier-wanted", target, id });
      return earlier.promise;
    },
    begin(frozen, events): Promise<void> {
      send({ type: "opened", ...frozen });
      events.forEach(emit);
      return recorded.promise;
    },
  };
}

async function readInput(): Promise<string | undefined> {
  cancellation.signal.throwIfAborted();
  send({ type: "input-wanted" });

  const { text, userError } = await input.promise;
  cancellation.signal.throwIfAborted();
  if (userError) throw UserError.from(userError);

  return text;
}

function emit(body: EventBody): void {
  send({ type: "event", body });
}

/** Relative paths, and commands that print an API key, must work as in the caller's shell. */
function enter(directory: string): void {
  try {
    process.chdir(directory);
  } catch (error) {
    throw new UserError(
      `cannot enter ${directory}: ${messageOf(error).split(",")[0]}.`,
      "Check that folder.",
      "unreadable",
    );
  }
}

function cancel(reason: string): void {
  if (cancellation.signal.aborted) return;

  concerns.push({ status: "blocked", reason });
  cancellation.abort(reason);
  input.resolve({});
  earlier.resolve(undefined);
  recorded.resolve();
  memory.resolve(NO_MEMORY);
}

/** The supervisor reads the cause from the last line of stderr, and writes the record. */
function crash(error: unknown): void {
  process.stderr.write(`\n${messageOf(error).replace(/\s+/g, " ")}\n`, () => process.exit(1));
}
