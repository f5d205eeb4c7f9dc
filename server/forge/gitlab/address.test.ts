import { expect, test } from "vitest";
import { chooseServer, readAddress, sourceOf } from "./address.ts";

const around = (remotes: Record<string, string>, env = {}) => ({
  ...chooseServer(env),
  remotes: new Map(Object.entries(remotes)),
  env,
});
const NESTED = { repository: "acme/web/shop.js", number: 12 };

test.each([
  ["https://gitlab.com/acme/web/shop.js.git", {}],
  ["git@gitlab.com:acme/web/shop.js.git", {}],
  ["ssh://git@code.test:2222/acme/web/shop.js", { GITLAB_HOST: "Code.test" }],
  ["https://ci:secret@code.test/lab/acme/web/shop.js/", { GITLAB_HOST: "https://code.test/lab/" }],
  ["git@code.test:acme/web/shop.js", { CI_SERVER_URL: "https://code.test/lab" }],
])("finds the project of the remote %s", (origin, env) => {
  expect(readAddress(" !12 ", around({ origin }, env))).toEqual(NESTED);
});

test.each([
  ["https://gitlab.com/acme/web/shop.js/-/merge_requests/12/diffs?w=1#note_3", {}],
  ["gitlab.com/acme/web/shop.js/merge_requests/12", {}],
  [
    "https://code.test:8443/lab/acme/web/shop.js/-/merge_requests/12",
    { GITLAB_HOST: "code.test:8443/lab" },
  ],
])("reads the URL %s", (url, env) => {
  expect(readAddress(url, around({}, env))).toEqual(NESTED);
});

test.each([
  ["https://gitlab.com.test/a/b/-/merge_requests/1", {}, /is on gitlab.com.test/],
  ["https://gitlab.com/a/b/-/merge_requests/1", { GITLAB_HOST: "code.test" }, /is on gitlab.com/],
  ["https://code.test:9/a/b/-/merge_requests/1", { GITLAB_HOST: "code.test" }, /is on code.test:9/],
  ["https://gitlab.com/a/b/-/issues/1", {}, /not a merge request's/],
  ["12", { GITLAB_HOST: "code.test" }, /no remote is on code.test/],
  ["12", { GITLAB_REPO: "a/b" }, /remote is on other.test, and the GitLab in use is gitlab.com/],
])("refuses %s", (typed, env, cause) => {
  expect(() => readAddress(typed, around({ origin: "git@other.test:a/b" }, env))).toThrow(cause);
});

test("a fork's clone asks upstream, and fetches another project by its URL", () => {
  const fork = around({ origin: "git@gitlab.com:me/shop", upstream: "git@gitlab.com:acme/shop" });

  expect(readAddress("1", fork).repository).toBe("acme/shop");
  expect(sourceOf("ME/shop", fork)).toBe("origin");
  expect(sourceOf("a/b/c", fork)).toBe("https://gitlab.com/a/b/c.git");
});
