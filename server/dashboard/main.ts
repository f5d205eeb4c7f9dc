// Entry point of the dashboard server. It binds its port and socket first, so that it can issue a
// URL at once, and loads Next on the first request.

import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { lazyHistory } from "#server/history/access.ts";
import { listen, processChannel, receive } from "#server/runtime/channel.ts";
import { probe } from "#server/runtime/remote.ts";
import {
  createScratch,
  removeScratch,
  removeScratchOf,
  socketAddress,
} from "#server/runtime/scratch.ts";
import { messageOf } from "#server/user-error.ts";
import { Access } from "./access.ts";
import { listenAtUsualAddress } from "./address.ts";
import { createAuthMiddleware, type Handler } from "./auth-middleware.ts";
import { serveCli } from "./cli-socket.ts";
import { createEnvironmentSwitch } from "./environment.ts";
import { sendText } from "./http.ts";
import { collectGarbageWhenIdle } from "./idle-memory.ts";
import { Lifetime } from "./lifetime.ts";
import { RoundFollowers } from "./round-followers.ts";
import { Runs } from "./runs.ts";
import { createService } from "./service.ts";
import type { FromCli, FromServer, StartupResult } from "./socket-protocol.ts";
import { readState, releaseState, stateFile, withStateLock, writeState } from "./state-file.ts";

/** Time for the last notices to reach a CLI's socket. */
const FLUSH_MS = 100;

const [dataDirectory = ""] = process.argv.slice(2);
const file = stateFile(dataDirectory);
const scratch = createScratch();
const address = socketAddress(scratch);

const history = lazyHistory(dataDirectory);
const runs = new Runs(history);
const lifetime = new Lifetime(() => void stop());
const followers = new RoundFollowers({ lifetime, history });
const service = createService({ runs, lifetime, followers, history });
const useEnvironment = createEnvironmentSwitch(dataDirectory);

process.title = "pi-review dashboard";
process.on("exit", () => {
  removeScratch(scratch);
  releaseState(file, address);
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void stop());

// Stay alive until the CLI that started this process disconnects.
const releaseStartup = lifetime.hold("review");
const parent = processChannel<never, StartupResult>(process);
void receive(parent).then(() => releaseStartup(0));

parent.send(
  await withStateLock(file, start).catch(
    (error: unknown): StartupResult => ({ failure: messageOf(error) }),
  ),
);

async function start(): Promise<StartupResult> {
  const earlier = readState(file);
  if (earlier && (await probe(earlier.address)) !== "dead") return { address: earlier.address };

  if (earlier) removeScratchOf(earlier.address);

  const server = createServer();
  const { port, key } = await listenAtUsualAddress(server, dataDirectory);
  const access = new Access(port, key);

  let loading: Promise<Handler> | undefined;
  const pages: Handler = async (request, response) => {
    loading ??= import("./pages.ts").then(({ loadPages }) => loadPages(service, port));
    await (await loading)(request, response);
  };

  const handle = createAuthMiddleware({ access, lifetime, reviews: service, pages });
  const noteActivity = collectGarbageWhenIdle();
  runs.on("change", noteActivity);
  server.on("request", (request, response) => {
    noteActivity();
    handle(request, response).catch((error: unknown) => sendText(response, 500, messageOf(error)));
  });
  await listen<FromCli, FromServer>(address, (channel) =>
    serveCli(channel, { access, followers, lifetime, runs, service, useEnvironment }),
  );

  writeState(file, { pid: process.pid, address });
  return { address };
}

async function stop(): Promise<void> {
  releaseState(file, address);
  await runs.cancelAll("interrupted: the dashboard server was stopped");
  await sleep(FLUSH_MS);
  process.exit(0);
}
