// What a host sends a Stop hook, and what it takes back. Claude Code and Codex agree on it, and our
// extension for Pi follows them.

export interface StopEvent {
  session_id?: string;
  cwd?: string;
  /** The agent is stopping again, after a hook has sent it back. */
  stop_hook_active?: boolean;
}

/** With no `decision`, the agent stops. */
export interface StopAnswer {
  decision?: "block";
  /** For the agent. */
  reason?: string;
  /** For the user. */
  systemMessage?: string;
}

export const REVIEW_TIMEOUT_SECONDS = 25 * 60;

/** Must never be reached: a host lets its agent stop without a word when a hook times out. */
export const HOST_TIMEOUT_SECONDS = REVIEW_TIMEOUT_SECONDS + 60;

export function unreviewed(why: string): StopAnswer {
  return { systemMessage: `pi-review: this work is unreviewed: ${why}` };
}

/** Codex refuses an answer with a field of our own, so the message alone tells that all is well. */
export const CLEAN = "clean.";

export function isClean({ systemMessage }: StopAnswer): boolean {
  return systemMessage?.endsWith(`: ${CLEAN}`) ?? false;
}
