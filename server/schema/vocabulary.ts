// Constants and enumerations. They are apart from the schemas so that `--help` need not load zod.

export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export const CONSENSUS_POLICIES = ["any", "quorum", "majority", "unanimous"] as const;
export type ConsensusPolicy = (typeof CONSENSUS_POLICIES)[number];

export const VERDICTS = ["approve", "request_changes", "needs_clarification", "blocked"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** From best to worst. */
export const STATUSES = ["clean", "has_findings", "needs_human", "blocked"] as const;
export type Status = (typeof STATUSES)[number];

/** Why a model gave no answer. `rejected` is any refusal that has no kind of its own. */
export const FAILURE_KINDS = [
  "timeout",
  "rate_limit",
  "quota",
  "credentials",
  "overflow",
  "unknown_model",
  "unavailable",
  "rejected",
] as const;
export type FailureKind = (typeof FAILURE_KINDS)[number];

/** Indexed by priority: P0 is critical. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A title may begin with its priority, as in `[P1] Close the file`. */
export const PRIORITY_TAG = /^\s*\[P([0-3])\]\s+/;

export const TOOL_NAMES = ["read", "grep", "find", "ls", "review_shell"] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

export const FORMAT_NAMES = [
  "text",
  "json",
  "record",
  "markdown",
  "sarif",
  "github",
  "gitlab",
  "prompt",
  "quickfix",
] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

export const MAX_REVIEWERS = 8;
export const MAX_MODEL_REQUESTS = 100;
export const MAX_MERGED_RESULTS = 32;

export const MAX_INSTRUCTION_LENGTH = 16_384;

/** The team's files, at the root of a repository. */
export const POLICY_FILE = ".pi-review.json";
export const DISMISSALS_FILE = ".pi-review-dismissals.json";

/** A reason in the coverage that the user has to act on. */
export const UNTRACKED_CREDENTIALS =
  "untracked credential file, not sent; git would commit it, so add it to .gitignore";
export const MAX_TRUSTED_FILE_BYTES = 4 * 1024 * 1024;

/** The provider whose models run in the user's own `claude`, and not in Pi. */
export const CLAUDE_CODE = "claude-code";

/** Set in a reviewer's own process, whose stopping must not start another review. */
export const REVIEWER_VARIABLE = "PI_REVIEW_REVIEWER";
