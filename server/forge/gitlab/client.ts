// The client for GitLab's API.

import {
  createRequesterFn,
  type FormattedResponse,
  type RequestOptions,
} from "@gitbeaker/requester-utils";
import { Gitlab } from "@gitbeaker/rest";
import {
  checkToken,
  REQUEST_TIMEOUT_MS,
  refused,
  type Terms,
  unreachable,
} from "#server/forge/failure.ts";
import type { Context } from "./address.ts";

export interface GitLab {
  api: InstanceType<typeof Gitlab<false>>;
  terms: Terms;
}

const TOKEN = "GITLAB_TOKEN";

/** `label` names the merge request in errors. */
export function openGitLab(
  { api: host, env }: Context,
  { label, timeoutMs = REQUEST_TIMEOUT_MS }: { label: string; timeoutMs?: number },
): GitLab {
  const token = env[TOKEN]?.trim();
  const terms: Terms = {
    name: "GitLab",
    noun: "merge request",
    label,
    host: new URL(host).host,
    settings: "GITLAB_HOST",
    tokenSource: token ? TOKEN : undefined,
    tokenAdvice: `Set ${TOKEN} to an access token; a job's own token cannot read or post discussions.`,
    accessAdvice: "Give the token the Reporter role, and the scope `read_api` or, to post, `api`.",
  };

  const requesterFn = createRequesterFn(
    async (_resource, options) => options,
    (endpoint, options) => send(endpoint, options as RequestOptions, { terms, timeoutMs }),
  );
  const options = { host, requesterFn, ...(token && { token: checkToken(token, TOKEN) }) };
  return { api: new Gitlab(options), terms };
}

/**
 * In place of the library's own, which would take the token along a redirect to any host, send a
 * write again after a 502, and retry a rate limit at once.
 */
async function send(
  endpoint: string,
  { prefixUrl = "", searchParams = "", method, headers, body }: RequestOptions,
  { terms, timeoutMs }: { terms: Terms; timeoutMs: number },
): Promise<FormattedResponse> {
  const url = new URL(`${prefixUrl.replace(/\/$/, "")}/${endpoint}`);
  url.search = searchParams;

  const signal = AbortSignal.timeout(timeoutMs);
  const fail = (error: unknown): never => {
    throw unreachable(error, terms);
  };
  const response = await fetch(url, { method, headers, body, signal, redirect: "manual" }).catch(
    fail,
  );
  const answer = parseJson(await response.text().catch(fail));

  const { status } = response;
  if (response.ok) return { status, body: answer, headers: Object.fromEntries(response.headers) };

  const words = answer.message ?? answer.error_description ?? answer.error ?? response.statusText;
  const untilReset = Number(response.headers.get("ratelimit-reset")) * 1000 - Date.now();
  throw refused(
    {
      status,
      message: typeof words === "string" ? words : JSON.stringify(words),
      isRateLimit: status === 429,
      waitMs: Number(response.headers.get("retry-after")) * 1000 || untilReset,
    },
    terms,
  );
}

/** A rate limit's answer, and a proxy's, is not JSON. */
function parseJson(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
