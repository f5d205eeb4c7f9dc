// Carries a folder from one run to a later one, so that a pull request cannot forge it.
//
// A pull request's own jobs can write artifacts and caches under any name. So the folder is signed
// with a secret that those jobs lack, and is checked before it is unpacked. `actions/cache` cannot
// serve: it unpacks first, and to whichever paths the archive names.

import { execFileSync } from "node:child_process";
import { createHmac, timingSafeEqual } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprintSources } from "../build/fingerprint.ts";
import { annotate, FOLDER, request, setOutputs, variable } from "./runner.ts";

const SIGNATURE_BYTES = 32;
const MAX_BYTES = 512 * 2 ** 20;
const MOST_TRIED = 5;

interface Artifact {
  id: number;
  expired: boolean;
  size_in_bytes: number;
}

const secret = process.env.SIGNING_SECRET || providerKeys();

/** Unpacks the newest genuine artifact of this subject into an empty `folder`. False if there is none. */
export async function restore(subject: string, folder: string): Promise<boolean> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!secret) return false;

  const name = nameOf(subject);
  try {
    const list = await request(`actions/artifacts?name=${name}&per_page=100`);
    const { artifacts }: { artifacts: Artifact[] } = JSON.parse(list.toString());
    const usable = artifacts.filter(
      ({ expired, size_in_bytes }) => !expired && size_in_bytes < MAX_BYTES,
    );

    for (const { id } of usable.sort((a, b) => b.id - a.id).slice(0, MOST_TRIED)) {
      const archive = await download(name, id);
      if (archive) {
        execFileSync("tar", ["-xzf", "-", "-C", folder], { input: archive });
        return true;
      }
      annotate(
        "warning",
        `The artifact ${name} (${id}) cannot be read or is not signed by this workflow, and is ignored.`,
      );
    }
  } catch (error) {
    annotate(
      "warning",
      `Cannot read earlier runs' artifacts, which needs "actions: read": ${error}`,
    );
  }
  return false;
}

/** Writes the signed folder to a file, and names it and its artifact in the step's outputs. */
export function save(subject: string, folder: string): void {
  if (!secret) return;

  const name = nameOf(subject);
  const archive = execFileSync("tar", ["-czf", "-", "-C", folder, "."], { maxBuffer: MAX_BYTES });
  const file = join(FOLDER, name);

  writeFileSync(file, Buffer.concat([sign(name, archive), archive]));
  setOutputs({ artifact: name, file });
}

/** It differs for each repository, release, platform and secret. */
function nameOf(subject: string): string {
  const { platform, arch, versions } = process;
  const scope = [
    variable("GITHUB_REPOSITORY"),
    fingerprintSources(),
    platform,
    arch,
    versions.modules,
  ];

  return `pi-review-${subject}-${sign("name", scope.join()).toString("hex").slice(0, 16)}`;
}

function sign(name: string, content: Buffer | string): Buffer {
  return createHmac("sha256", secret)
    .update(`pi-review artifact\0${name}\0`)
    .update(content)
    .digest();
}

/** Undefined unless it is genuine. */
async function download(name: string, id: number): Promise<Buffer | undefined> {
  const path = join(FOLDER, "download.zip");

  try {
    writeFileSync(path, await request(`actions/artifacts/${id}/zip`));
    // `-p` prints the entry, and writes no file.
    const signed = execFileSync("unzip", ["-p", path, name], {
      maxBuffer: MAX_BYTES,
      stdio: "pipe",
    });
    const archive = signed.subarray(SIGNATURE_BYTES);
    return timingSafeEqual(signed.subarray(0, SIGNATURE_BYTES), sign(name, archive))
      ? archive
      : undefined;
  } catch {
    return undefined;
  }
}

function providerKeys(): string {
  const keys = Object.entries(process.env).filter(
    ([name, value]) => name.endsWith("_API_KEY") && value,
  );
  return keys
    .map(([, value]) => value)
    .sort()
    .join("\n");
}
