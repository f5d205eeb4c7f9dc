// The CLI's side of the dashboard: finding or starting the server, and running a review in it.

import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DASHBOARD_FILE, PACKAGE_DIRECTORY } from "#server/config/installation.ts";
import { type Channel, dial, processChannel, receive } from "#server/runtime/channel.ts";
import type { ReviewChannel } from "#server/runtime/messages.ts";
import { forkOwn } from "#server/runtime/processes.ts";
import type { ReviewRequest } from "#server/schema/request.ts";
import type { StartInput } from "#server/schema/start.ts";
import type {
  ConnectRequest,
  ConnectResponse,
  FromCli,
  FromServer,
  StartupResult,
} from "./socket-protocol.ts";
import { readAllStates, readState, stateFile } from "./state-file.ts";

export interface Connection extends ConnectResponse {
  channel: Channel<FromServer, FromCli>;
}

const CONNECT_TIMEOUT_MS = 5000;

/** The first request also waits for Next to load, which a busy machine makes slow. */
const START_TIMEOUT_MS = 30_000;

/** Connects to this user's server, starting it if needed. Throws on a timeout. */
export async function connectToDashboard(
  dataDirectory: string,
  request: ConnectRequest,
): Promise<Connection> {
  const settled = new AbortController();
  const { signal } = settled;

  const connectOrLaunch = async (): Promise<Connection> => {
    const known = readState(stateFile(dataDirectory));
    const connection = known && (await connect(known.address, request, signal));
    return connection ?? launchAndConnect(dataDirectory, request, signal);
  };
  const timeOut = async (): Promise<never> => {
    await sleep(CONNECT_TIMEOUT_MS, undefined, { signal });
    throw new Error(`it did not answer within ${CONNECT_TIMEOUT_MS / 1000} seconds`);
  };

  try {
    return await Promise.race([connectOrLaunch(), timeOut()]);
  } finally {
    settled.abort();
  }
}

/** Hands over this process's environment, for a secret URL of a review or of the history page. */
export async function visitDashboard(
  dataDirectory: string,
  visit: { ttlMs: number; reviewId?: string },
): Promise<string> {
  const request = { type: "visit", env: process.env, ...visit } as const;
  const { url, channel } = await connectToDashboard(dataDirectory, request);
  await channel.close();

  return url;
}

/**
 * Asks this user's servers, of any build, to stop. Resolves to how many reviews each still waits
 * for. One that waits for none has exited by then.
 */
export async function stopDashboards(dataDirectory: string): Promise<number[]> {
  const answers = await Promise.all(
    readAllStates(dataDirectory).map(async ({ address }) => {
      const channel = await dial<FromServer, FromCli>(address);
      if (!channel) return [];

      const timeout = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
      timeout.addEventListener("abort", channel.close);
      channel.send({ type: "stop" });

      const answer = await receive(channel);
      if (answer?.type !== "stopping") throw new Error("it did not answer");

      await (answer.running === 0 ? receive(channel) : channel.close());
      return [answer.running];
    }),
  );
  return answers.flat();
}

/** Runs the review through the `startReview` server action, by way of its tRPC mutation. */
export async function startInDashboard(
  { url, cookie, ticket, channel }: Connection,
  request: ReviewRequest,
  signal: AbortSignal,
): Promise<ReviewChannel> {
  const input: StartInput = { from: "cli", ticket, request };

  // It takes as long to load as a tenth of the CLI's start, and most reviews have no dashboard.
  const http = await import("node:http");

  // `agent: false` bypasses any proxy set in the environment, which must not see the cookie.
  const call = http
    .request(new URL("/api/trpc/review.start", url), {
      method: "POST",
      agent: false,
      headers: { cookie, "content-type": "application/json" },
      signal: AbortSignal.any([signal, AbortSignal.timeout(START_TIMEOUT_MS)]),
    })
    .end(JSON.stringify(input));

  const [response] = (await once(call, "response")) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`HTTP ${response.statusCode}: ${body}`);

  // From here on, the server sends only the review's notices.
  return channel as ReviewChannel;
}

/** Whether a page that was open on an earlier round now shows this review. */
export async function isFollowed(dataDirectory: string, reviewId: string): Promise<boolean> {
  const known = readState(stateFile(dataDirectory));
  const channel = known && (await dial<FromServer, FromCli>(known.address));
  if (!channel) return false;

  channel.send({ type: "is-followed", reviewId });
  const answer = await receive(channel);
  await channel.close();

  return answer?.type === "followed" && answer.followed;
}

async function launchAndConnect(
  dataDirectory: string,
  request: ConnectRequest,
  signal: AbortSignal,
): Promise<Connection> {
  const server = forkOwn(DASHBOARD_FILE, [dataDirectory], {
    cwd: PACKAGE_DIRECTORY,
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });

  const child = processChannel<StartupResult, never>(server);
  signal.addEventListener("abort", child.close);

  try {
    const startup = (await receive(child)) ?? { failure: "it exited at once" };
    if ("failure" in startup) throw new Error(startup.failure);

    const connection = await connect(startup.address, request, signal);
    if (!connection) throw new Error("it closed the connection");
    return connection;
  } finally {
    await child.close();
    server.unref();
  }
}

async function connect(
  address: string,
  request: ConnectRequest,
  signal: AbortSignal,
): Promise<Connection | undefined> {
  const channel = await dial<FromServer, FromCli>(address);
  if (!channel) return undefined;

  signal.addEventListener("abort", channel.close);
  channel.send(request);
  const response = await receive(channel);
  signal.removeEventListener("abort", channel.close);
  signal.throwIfAborted();

  return response?.type === "connected" ? { ...response, channel } : undefined;
}
