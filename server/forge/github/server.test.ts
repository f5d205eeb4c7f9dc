import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "#server/config/files.fixture.ts";
import { resolveRemotes } from "#server/forge/remotes.ts";
import { findRepository } from "#server/pipeline/target/git/repository.ts";
import { chooseServer, findToken } from "./server.ts";

const ENTERPRISE_API = "https://github.example.com/api/v3";

test.each([
  [{}, "https://api.github.com/", "cloud"],
  [{ GH_HOST: "github.com" }, "https://api.github.com/", "cloud"],
  [{ GH_HOST: "acme.ghe.com" }, "https://api.acme.ghe.com/", "cloud"],
  [{ GH_HOST: " https://github.example.com/ " }, ENTERPRISE_API, "enterprise"],
  [{ GH_REPO: "github.example.com/acme/shop" }, ENTERPRISE_API, "enterprise"],
  [{ GH_REPO: "https://github.example.com/acme/shop" }, ENTERPRISE_API, "enterprise"],
  [{ GH_HOST: "other.example", GITHUB_API_URL: ENTERPRISE_API }, ENTERPRISE_API, "enterprise"],
])("%j asks %s with the %s token", async (named, apiUrl, token) => {
  const env = { ...named, GITHUB_TOKEN: "cloud", GH_ENTERPRISE_TOKEN: "enterprise" };
  const server = chooseServer(env);

  expect(server.apiUrl.href).toBe(apiUrl);
  expect(await findToken(server, env)).toMatchObject({ token });
});

test("keeps GITHUB_TOKEN from a server that only GH_HOST names", async () => {
  const env = { PATH: folderWith({}), GH_HOST: "github.example.com", GITHUB_TOKEN: "cloud" };

  expect(await findToken(chooseServer(env), env)).toEqual({});
});

test.each(["http://github.example.com", "me@github.example.com", "a b"])(
  "refuses GH_HOST=%s",
  (GH_HOST) => {
    expect(() => chooseServer({ GH_HOST })).toThrow(/not a host name/);
  },
);

test("sees through the aliases of git and ssh", async () => {
  const folder = folderWith({
    "bin/ssh": '#!/bin/sh\n[ "$*" = "-G work-alias" ] && echo "hostname github.com"\n',
  });
  chmodSync(join(folder, "bin/ssh"), 0o755);
  const env = { HOME: folder, PATH: join(folder, "bin") + delimiter + process.env.PATH };
  const git = (...args) => execFileSync("git", args, { cwd: folder, env, stdio: "ignore" });

  git("init");
  git("config", "url.https://github.com/.insteadOf", "hub:");
  git("remote", "add", "a", "hub:acme/shop");
  git("remote", "add", "b", "work-alias:acme/shop.js");
  git("remote", "add", "c", "git@code:acme/shop");
  const repository = await findRepository(folder, env, undefined);

  expect(Object.fromEntries(await resolveRemotes(repository, ["github.com"], env))).toEqual({
    a: "https://github.com/acme/shop",
    b: "github.com:acme/shop.js",
    c: "git@code:acme/shop",
  });
});
