import { flushCompileCache } from "node:module";
import { DASHBOARD_SERVICE, type DashboardService } from "#server/api/dashboard-service.ts";
import { PACKAGE_DIRECTORY } from "#server/config/installation.ts";
import type { Handler } from "./front-door.ts";

/** Loads the built Next app, and gives it the service that its pages and actions call. */
export async function loadPages(service: DashboardService, port: number): Promise<Handler> {
  Reflect.set(globalThis, DASHBOARD_SERVICE, service);

  const { default: next } = await import("next");
  const app = next({
    dev: false,
    dir: PACKAGE_DIRECTORY,
    hostname: "127.0.0.1",
    port,
    quiet: true,
  });
  await app.prepare();

  const handle = app.getRequestHandler();

  // Node writes the cache only at a clean exit, and Next loads each page when it is first asked for.
  return (request, response) => handle(request, response).finally(flushCompileCache);
}
