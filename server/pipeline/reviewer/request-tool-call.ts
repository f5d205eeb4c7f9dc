// A short session whose only result is a call of one tool. The adjudicator and the verifier use it.

import { describeFailure } from "#server/pi/advice.ts";
import { nameOf } from "#server/pi/model-names.ts";
import type { PiRuntime } from "#server/pi/runtime.ts";
import type { Ending } from "#server/pi/session.ts";
import type { Tool } from "#server/pi/tool.ts";
import type { ModelFailure } from "#server/pipeline/context.ts";
import { sumUsage } from "#server/report/usage-sum.ts";
import type { Budget } from "#server/schema/request.ts";
import type { Usage } from "#server/schema/usage.ts";
import type { FailureKind } from "#server/schema/vocabulary.ts";
import { messageOf } from "#server/user-error.ts";
import { findTruncation, tokensForReply } from "./context-fit.ts";
import { withDeadline } from "./deadline.ts";
import type { FailedModels, ResolvedModel } from "./fallback.ts";
import { openSession } from "./open-session.ts";
import { presentCause } from "./result.ts";
import type { Spending } from "./spending.ts";

export interface CallContext {
  pi: PiRuntime;
  cwd: string;
  budget: Budget;
  signal: AbortSignal;
  spending: Spending;
  failedModels: FailedModels;
}

export interface ToolCallRequest {
  role: "adjudicator" | "verifier" | "judge" | "model";
  systemPrompt: string;
  text: string;
  /** The tools that the model may use before it answers. */
  tools?: Tool[];
  answer: Tool;
  /** Gets the prose of the replies, piece by piece. */
  onText?(text: string): void;
}

export interface ToolCallResult {
  /** The last one that was asked, as `provider/id`. */
  model: string;
  usage?: Usage;
  failure?: ModelFailure;
  /** Present if the provider failed, or time ran out. */
  failureKind?: FailureKind;
}

interface Progress {
  usage?: Usage;
  accepted: number;
  rejected: number;
  /** Why the answer tool itself last refused a call. */
  rejection?: string;
  /** Set if the server cut a prompt, so that the answer is about something else. */
  truncation?: string;
}

const MAX_INVALID_CALLS = 3;

/** Asks for the call, and forces it if none came. A failure is a value, never a throw. */
export async function requestToolCall(
  wanted: ResolvedModel,
  request: ToolCallRequest,
  context: CallContext,
): Promise<ToolCallResult> {
  const { failedModels, signal, spending } = context;
  const resolved = failedModels.firstUsable(wanted);
  const result = await askModel(resolved, request, context);

  const next = result.failureKind && failedModels.replace(resolved, result.failureKind);
  if (!next || signal.aborted || spending.isSpent) return result;

  const later = await requestToolCall(next, request, context);
  return { ...later, usage: sumUsage([result.usage, later.usage]) };
}

async function askModel(
  resolved: ResolvedModel,
  request: ToolCallRequest,
  context: CallContext,
): Promise<ToolCallResult> {
  const progress: Progress = { accepted: 0, rejected: 0 };
  const ending = await runSession(resolved, request, { ...context, progress }).catch(
    (error: unknown): Ending => ({
      kind: "failed",
      failure: { kind: "rejected", message: messageOf(error) },
    }),
  );
  const asked = { model: nameOf(resolved.model), usage: progress.usage };
  if (progress.accepted > 0 && !progress.truncation) return asked;

  const { status, reason } = failureOf(request, ending, progress);
  const failure: ModelFailure = context.signal.aborted
    ? { status: "blocked", reason: presentCause(messageOf(context.signal.reason)) }
    : { status, reason: presentCause(`the ${request.role} ${reason}`) };

  return { ...asked, failure, failureKind: failureKindOf(ending) };
}

async function runSession(
  resolved: ResolvedModel,
  { systemPrompt, text, tools = [], answer, onText }: ToolCallRequest,
  { pi, cwd, budget, signal, spending, progress }: CallContext & { progress: Progress },
): Promise<Ending | "stuck"> {
  const run: Tool["run"] = (...input) =>
    answer.run(...input).catch((error: unknown) => {
      progress.rejection = messageOf(error);
      throw error;
    });

  const session = await openSession(pi, {
    model: resolved.model,
    thinking: resolved.thinking,
    cwd,
    systemPrompt: systemPrompt.trim(),
    tools: [...tools, { ...answer, run }],
    onEvent(event) {
      if (event.type === "streamed" && event.kind === "text_delta") onText?.(event.text);
      if (event.type === "response") {
        progress.usage = sumUsage([progress.usage, event.usage]);
        progress.truncation ??= findTruncation(event, resolved.model);
        spending.add(event.response);
      }
      // A call of a tool that is not on offer was meant as the answer.
      if (event.type === "tool-finished" && !tools.some(({ name }) => name === event.tool)) {
        progress[event.failed ? "rejected" : "accepted"]++;
      }
    },
  });

  let replies = 0;
  const isSettled = (): boolean => progress.accepted > 0 || progress.rejected >= MAX_INVALID_CALLS;
  const isOver = (): boolean =>
    isSettled() ||
    session.isLooping ||
    spending.isSpent ||
    ++replies >= (budget.maxModelRequests ?? Infinity) ||
    session.roomLeft < tokensForReply(resolved.model);

  try {
    const asked = await withDeadline({ ms: budget.timeMs, signal }, (deadline) =>
      session.ask({ text, signal: deadline, isOver }),
    );
    if (isSettled() || asked === "stuck" || asked.kind === "failed") return asked;

    // One that ran out of time while it explored may still know enough.
    if (asked.kind === "aborted" && (signal.aborted || tools.length === 0)) return asked;

    return await withDeadline({ ms: budget.hardGraceMs, signal }, async (deadline) => {
      const prompt = { text: `Call ${answer.name} now.`, signal: deadline };

      // A forced call that is invalid may be corrected too.
      for (;;) {
        const { rejected } = progress;
        const ending = await session.force(answer.name, prompt);
        if (isSettled() || ending.kind !== "stopped" || progress.rejected === rejected) {
          return ending;
        }
      }
    });
  } finally {
    session.dispose();
  }
}

function failureKindOf(ending: Ending | "stuck"): FailureKind | undefined {
  if (ending === "stuck" || ending.kind === "aborted") return "timeout";
  return ending.kind === "failed" ? ending.failure.kind : undefined;
}

function failureOf(
  { answer }: ToolCallRequest,
  ending: Ending | "stuck",
  { rejected, rejection, truncation }: Progress,
): ModelFailure {
  if (truncation) return { status: "needs_human", reason: `did not see it all: ${truncation}` };
  if (ending === "stuck" || ending.kind === "aborted") {
    return { status: "blocked", reason: "timed out" };
  }
  if (ending.kind === "failed") {
    const { message, kind } = ending.failure;
    return { status: "blocked", reason: `failed: ${describeFailure(message, kind)}` };
  }
  if (rejected === 0) return { status: "needs_human", reason: `never called ${answer.name}` };

  const detail = rejection ? `: ${rejection}` : "";
  return { status: "needs_human", reason: `made an invalid call of ${answer.name}${detail}` };
}
