// The files that a review writes as it runs. None holds a prompt, source code or a model's text.

import * as z from "zod";
import { usageSchema } from "./usage.ts";

const version = z.literal(1);
const timestamp = z.iso.datetime();
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

export const metricsSchema = z.object({
  version,
  requests: z.int(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  reasoningTokens: z.number(),
  totalTokens: z.number(),
  costUsd: z.number(),
  observedProviders: z.array(z.string()),
  observedModels: z.array(z.string()),
  observedResponseModels: z.array(z.string()),
});

/** All but the first two fields arrive when the review has ended. */
export const sessionReceiptSchema = z.object({
  version,
  sessionFile: z.string(),
  mode: z.string().optional(),
  byteCount: z.int().optional(),
  /** Its lines that are not blank, less the header. */
  entryCount: z.int().optional(),
  sha256: sha256.optional(),
});

const phaseSchema = z.enum([
  "exploring",
  "quiescing_before_soft",
  "soft_finalizing",
  "quiescing_before_hard",
  "hard_finalizing",
  "accepted",
  "failed",
  "shutdown_ready",
]);

const lifecycleEventSchema = z.object({
  kind: z.enum([
    "queue_cleared",
    "abort_requested",
    "abort_settled",
    "idle_confirmed",
    "session_flushed",
    "receipt_flushed",
    "worker_shutdown_ready",
  ]),
  phase: phaseSchema,
  timestamp,
  steeringCount: z.int().optional(),
  followUpCount: z.int().optional(),
});

const modelResponseSchema = z.object({
  provider: z.string(),
  model: z.string(),
  responseModel: z.string().optional(),
  api: z.string(),
  stopReason: z.string(),
  usage: usageSchema,
});

const hardRequestSchema = modelResponseSchema.omit({ stopReason: true, usage: true }).extend({
  dispatchedAt: timestamp,
  responseHeaderAt: timestamp.optional(),
  firstStreamAt: timestamp.optional(),
  lastStreamAt: timestamp.optional(),
  settledAt: timestamp.optional(),
  reasoning: z.literal("off"),
  /** As sent; null where the model's API cannot force a call. */
  toolChoice: z.unknown(),
  maxRetries: z.literal(0),
  maxTokens: z.int(),
  deadlineMs: z.int(),
  streamEventCounts: z.record(z.string(), z.int()),
  streamedCharacters: z.int(),
  usage: usageSchema.optional(),
});

export const lifecycleReceiptSchema = z.object({
  version,
  transitions: z.array(
    z.object({ from: phaseSchema.nullable(), to: phaseSchema, reason: z.string(), timestamp }),
  ),
  events: z.array(lifecycleEventSchema),
  branches: z.object({
    preSoftLeafId: z.string().optional(),
    softBranchLeafId: z.string().optional(),
  }),
  /** Of what the soft and the hard request have in common. */
  structuralHashes: z
    .object({
      systemPrompt: sha256,
      contextPrefix: sha256,
      finalizationPrompt: sha256,
      orderedTools: sha256,
    })
    .optional(),
  hardRequest: hardRequestSchema.optional(),
  responses: z.array(modelResponseSchema.extend({ phase: phaseSchema, timestamp })),
  submission: z.object({
    acceptedCallCount: z.int(),
    acceptedAt: timestamp.optional(),
    normalization: z.object({ titleTruncationCount: z.int(), priorityInferenceCount: z.int() }),
  }),
  terminal: z.object({
    /** Whether the worker reached `shutdown_ready` by itself. */
    complete: z.boolean(),
    forcedExitRequired: z.boolean(),
    parentTerminationMode: z.enum(["pending", "normal", "sigterm", "sigkill"]),
  }),
});

export type Metrics = z.infer<typeof metricsSchema>;
export type SessionReceipt = z.infer<typeof sessionReceiptSchema>;
export type LifecycleReceipt = z.infer<typeof lifecycleReceiptSchema>;
export type LifecycleEvent = z.infer<typeof lifecycleEventSchema>;
export type ModelResponse = z.infer<typeof modelResponseSchema>;
export type Phase = z.infer<typeof phaseSchema>;

export function emptyLifecycleReceipt(): LifecycleReceipt {
  return {
    version: 1,
    transitions: [],
    events: [],
    branches: {},
    responses: [],
    submission: {
      acceptedCallCount: 0,
      normalization: { titleTruncationCount: 0, priorityInferenceCount: 0 },
    },
    terminal: { complete: false, forcedExitRequired: false, parentTerminationMode: "pending" },
  };
}
