// The client for GitHub's API.

import { Octokit } from "@octokit/core";
import { type PaginateInterface, paginateRest } from "@octokit/plugin-paginate-rest";
import { REQUEST_TIMEOUT_MS, refused, type Terms, unreachable } from "#server/forge/failure.ts";
import { findToken, type Server, tokenAdvice } from "./server.ts";

const API_VERSION = "2022-11-28";

export interface GitHub {
  api: Octokit & { paginate: PaginateInterface };
  terms: Terms;
}

/** Octokit's error. It has no response if none came. */
interface HttpError extends Error {
  status: number;
  response?: { headers: Record<string, string | number | undefined> };
}

/** `label` names the pull request in errors. */
export async function openGitHub(
  server: Server,
  {
    env,
    label,
    timeoutMs = REQUEST_TIMEOUT_MS,
  }: { env: NodeJS.ProcessEnv; label: string; timeoutMs?: number },
): Promise<GitHub> {
  const { token, tokenSource } = await findToken(server, env);
  const terms: Terms = {
    name: "GitHub",
    noun: "pull request",
    label,
    host: server.apiUrl.host,
    settings: "GITHUB_API_URL or GH_HOST",
    tokenSource,
    tokenAdvice: tokenAdvice(server),
    accessAdvice:
      "Give the token access to pull requests. To post, it needs `pull-requests: write`.",
  };

  const api = new (Octokit.plugin(paginateRest))({
    auth: token,
    baseUrl: server.apiUrl.href.replace(/\/+$/, ""),
    userAgent: "pi-review",
    request: {
      async fetch(url: string, init: RequestInit): Promise<Response> {
        // The address of a next page comes from the answer before it.
        if (new URL(url).origin !== server.apiUrl.origin)
          throw new Error("it links to another host");
        return fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
      },
    },
    // Failures are reported as a ForgeError, which the library's log would only repeat.
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
  });
  api.hook.before("request", ({ headers }) => {
    headers["x-github-api-version"] = API_VERSION;
  });
  api.hook.error("request", (error) => {
    throw explain(error as HttpError, terms);
  });

  return { api, terms };
}

function ignore(): void {}

function explain(error: HttpError, terms: Terms): Error {
  const { status, response } = error;
  if (!response) return unreachable(error, terms);

  const { headers } = response;
  const message = error.message.replace(/ - https?:\S+$/, "");
  const isUsedUp = `${headers["x-ratelimit-remaining"]}` === "0";
  const mentionsLimit = isUsedUp || headers["retry-after"] || /rate limit/i.test(message);
  const untilReset = isUsedUp ? Number(headers["x-ratelimit-reset"]) * 1000 - Date.now() : 0;

  return refused(
    {
      status,
      message,
      isRateLimit: status === 429 || (status === 403 && Boolean(mentionsLimit)),
      waitMs: Number(headers["retry-after"]) * 1000 || untilReset,
    },
    terms,
  );
}
