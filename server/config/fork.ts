import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { PACKAGE_DIRECTORY } from "./installation.ts";
import { snapshotFlags } from "./snapshot.ts";

/** Starts one of this package's own processes, with none of its parent's Node flags. */
export function forkOwn(file: string, args: string[], options: ForkOptions): ChildProcess {
  return fork(file, args, { ...options, execArgv: snapshotFlags(PACKAGE_DIRECTORY) });
}
