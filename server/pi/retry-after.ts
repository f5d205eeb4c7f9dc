// Pi retries a failed request on a schedule of its own, and does not read `Retry-After`.

import { setTimeout as sleep } from "node:timers/promises";
import type { PiModel } from "./models.ts";

/** Past this, the review is better ended, with the provider's message, than left waiting. */
const LONGEST_WAIT_MS = 120_000;

/** The other adapters may reject a `fetch` that is not their own. */
const APIS = /^(?:anthropic-messages|mistral-conversations|(?:azure-)?openai-)/;

/** A `fetch` for one session, which sends nothing while the provider has asked it to wait. */
export function patientFetch({ api }: Pick<PiModel, "api">): typeof fetch | undefined {
  if (!APIS.test(api)) return undefined;
  let notBefore = 0;

  return async (input, init) => {
    const wait = notBefore - Date.now();
    if (wait > 0) await sleep(wait, undefined, { signal: init?.signal ?? undefined });

    const response = await fetch(input, init);
    const asked = response.ok ? 0 : waitAskedBy(response.headers);
    if (asked <= LONGEST_WAIT_MS) notBefore = Date.now() + asked;

    return response;
  };
}

/** The header holds seconds or a date. Anthropic and OpenAI may add one in milliseconds. */
function waitAskedBy(headers: Headers): number {
  const after = headers.get("retry-after") ?? "";
  const waits = [
    Number(headers.get("retry-after-ms")),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];

  return waits.find((wait) => wait > 0) ?? 0;
}
