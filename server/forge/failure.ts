// A failed request to a forge, as an error for the user.

import type * as z from "zod";
import { clip, formatDuration, oneLine, withFullStop } from "#server/report/wording.ts";
import { messageOf, UserError } from "#server/user-error.ts";

export const REQUEST_TIMEOUT_MS = 30_000;

/** Both forges count their limits by the minute. */
const DEFAULT_WAIT_MS = 60_000;

/** The words in which one forge's failures are explained. */
export interface Terms {
  name: "GitHub" | "GitLab";
  noun: "pull request" | "merge request";
  label: string;
  host: string;
  /** The variables that choose the server. */
  settings: string;
  /** Where the token came from. Without one, only public repositories can be read. */
  tokenSource?: string;
  tokenAdvice: string;
  accessAdvice: string;
}

export interface Refusal {
  status: number;
  message: string;
  isRateLimit: boolean;
  waitMs: number;
}

export class ForgeError extends UserError {
  /** Set if the server answered, for any cause but a rate limit. */
  status?: number;
}

/** For `catch`: turns these statuses into a value, and throws any other failure again. */
export function onStatus<Value>(statuses: number[], value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof ForgeError && statuses.includes(error.status ?? 0)) return value;
    throw error;
  };
}

export function parseAnswer<Shape>(schema: z.ZodType<Shape>, answer: unknown, terms: Terms): Shape {
  const { data, error } = schema.safeParse(answer);
  if (!error) return data;

  const reason = `${terms.host} did not answer as ${terms.name}'s API does.`;
  throw new ForgeError(reason, `Check ${terms.settings}.`, "unreadable");
}

export function unreachable(error: unknown, { host, settings }: Terms): ForgeError {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const timedOut = cause instanceof Error && cause.name === "TimeoutError";
  const words = timedOut ? `no answer in ${REQUEST_TIMEOUT_MS / 1000} s` : messageOf(cause);

  const fix = `Check the network and ${settings}, and try again.`;
  return new ForgeError(`cannot reach ${host}: ${words}.`, fix, "unreadable");
}

export function refused(refusal: Refusal, terms: Terms): ForgeError {
  const { name, tokenSource, tokenAdvice } = terms;
  if (!refusal.isRateLimit)
    return Object.assign(explain(refusal, terms), { status: refusal.status });

  const wait = `Try again in ${formatDuration(refusal.waitMs > 0 ? refusal.waitMs : DEFAULT_WAIT_MS)}.`;
  const fix = tokenSource ? wait : `${wait} A token raises the limit. ${tokenAdvice}`;
  return new ForgeError(`${name}'s rate limit is used up.`, fix, "unreadable");
}

export function requireToken({ name, tokenSource, tokenAdvice }: Terms): void {
  if (!tokenSource) throw new ForgeError(`posting needs a ${name} token.`, tokenAdvice);
}

/** The error for a header that cannot be sent would quote it. */
export function checkToken(token: string, source: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw new UserError(
    `the token from ${source} holds a space or a stray character.`,
    "Copy it again.",
  );
}

function explain({ status, message }: Refusal, terms: Terms): ForgeError {
  const { name, noun, label, settings, tokenSource, tokenAdvice } = terms;
  const detail = withFullStop(clip(oneLine(message), 300));
  const token = `the token from ${tokenSource}`;

  if (status >= 500) {
    return new ForgeError(
      `${name} failed with status ${status}.`,
      "Try again in a moment.",
      "unreadable",
    );
  }
  if (status < 400) {
    return new ForgeError(
      `${name} redirects a request about ${label}, and the token does not follow redirects.`,
      `Check ${settings}, and whether the project has moved.`,
    );
  }

  switch (status) {
    case 401:
      return tokenSource
        ? new ForgeError(`${name} rejects ${token}: it has expired, or is wrong.`, "Renew it.")
        : new ForgeError(`this ${name} answers nothing without a token.`, tokenAdvice);
    case 403:
      return new ForgeError(`${name} forbids this on ${label}: ${detail}`, terms.accessAdvice);
    case 404:
      return new ForgeError(
        `${name} has no ${noun} ${label}, or does not show it to you.`,
        tokenSource
          ? `Check the number, and that ${token} can read that repository.`
          : `Check the number. A private repository needs a token. ${tokenAdvice}`,
      );
    default:
      return new ForgeError(
        `${name} refused a request about ${label} with status ${status}: ${detail}`,
        "Fix that, and try again.",
      );
  }
}
