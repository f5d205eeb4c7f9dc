import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isCredentialPath } from "./credential-files.ts";
import { madeUp, madeUpPem, SAMPLE_KEYS } from "./keys.fixture.ts";
import { maskSecrets } from "./mask.ts";
import { redact } from "./redaction.ts";

const withoutDigits = (text: string) => text.replace(/#[\da-f]+\]/g, "]");
const masked = (text: string, options = {}) => withoutDigits(maskSecrets(text, options));

describe.each(Object.entries(SAMPLE_KEYS))("a %s", (kind, key) => {
  test.each([
    'const key = "§";',
    "§",
    "KEY=§\r\n",
    '"out\\n§\\n"',
    "-§",
    "?a=1&b%3D§",
    "\x1b[1;32m§\x1b[m",
  ])("is masked by its kind in %j", (form) => {
    const text = form.replace("§", key);

    expect(masked(text)).toBe(form.replace("§", `[REDACTED:${kind}]`));
    expect(maskSecrets(maskSecrets(text))).toBe(maskSecrets(text));
    expect(redact(text)).not.toContain(key.slice(-12));
  });
});

test.each([
  ["postgres://app:§@db/shop", "password"],
  ["redis://:§@10.0.0.1:6379", "password"],
  ["https://me@corp.test:§@git.test/a.git", "password"],
  ['sql.Open("mysql", "root:§@tcp(db:3306)/shop")', "password"],
  ["jdbc:oracle:thin:scott/§@db:1521:x", "password"],
  ["jdbc:mysql://db/shop?user=app&password=§&ssl=true", "password"],
  ['"Server=db;User Id=sa;Password=§;Encrypt=true"', "password"],
  ["host=db user=app password=§ sslmode=require", "password"],
  ["aws_secret_access_key = §", "aws-secret-key"],
  ['{"SecretAccessKey": "§"}', "aws-secret-key"],
  ["AccountName=a;AccountKey=§;", "azure-key"],
  ["https://hooks.slack.com/services/§", "webhook-token"],
])("masks only the secret in %s", (form, kind) => {
  const secret = kind === "password" ? "pl%40um7!tree" : madeUp(40);
  const once = maskSecrets(form.replace("§", secret));

  expect(withoutDigits(once)).toBe(form.replace("§", `[REDACTED:${kind}]`));
  expect(maskSecrets(once)).toBe(once);
});

test.each([
  "password = getPassword()",
  "connect(host=host, password=password_of(user), pwd=other)",
  'const token = "test-token-for-the-login-fixture";',
  "process.env.npm_package_config_some_long_name_abcdef",
  '<div class="sk-fading-circle-with-a-long-name task-0123456789abcdefghij">',
  "from huggingface_hub import hf_hub_download_with_retries_v2",
  "3f786850e387550fdab836ed7e6dc881de23001b 550e8400-e29b-41d4-a716-446655440000",
  `"integrity": "sha512-${madeUp(86)}=="`,
  "postgres://postgres:postgres@localhost/test mysql://user:password@host",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the text under test.
  "postgres://app:${DB_PASSWORD}@db amqp://%s:%s@%s https://a:$TOKEN@host",
  "http://localhost:3000/users/@me http://host:8080?to=a@b.test",
  'const BEGIN = "-----BEGIN PRIVATE KEY-----";\nreturn parse(\n  bodyOfKey\n);\n"-----END PRIVATE KEY-----"',
])("leaves %s as it is", (code) => {
  expect(maskSecrets(code)).toBe(code);
});

test("gives different secrets different marks, and says which is only an example", () => {
  const marks = ["a", "b", "a"].map((seed) => maskSecrets(`ghp_${madeUp(36, seed)}`));

  expect(new Set(marks).size).toBe(2);
  expect(masked(`ghp_${"x".repeat(36)}`)).toBe("[REDACTED:example-github-token]");
});

describe("a private key", () => {
  const encoding = { type: "pkcs8", format: "pem" } as const;
  const pem = String(
    generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export(encoding),
  );
  const lines = pem.trim().split("\n");
  const body = lines.slice(1, -1).filter((line) => line.length > 16);

  test.each([
    ["a file", pem],
    ["a file with CRLF", pem.replaceAll("\n", "\r\n")],
    ["YAML", `key: |\n${pem.replace(/^/gm, "  ")}`],
    ["JSON", JSON.stringify({ private_key: pem })],
    ["joined strings", lines.map((line) => `  "${line}\\n" +`).join("\n")],
    ["calls", lines.map((line) => `pem.append("${line}");`).join("\n")],
    ["one line", lines.join(" ")],
    ["a patch", pem.replace(/^/gm, "+")],
    ["a text that is cut", lines.slice(0, -1).join("\n")],
  ])("is masked line by line in %s", (_, text) => {
    const result = maskSecrets(text);

    for (const line of body.slice(0, -1)) expect(result).not.toContain(line.slice(2, 18));
    expect(result).toContain("[REDACTED:private-key#");
    expect(result.split("\n")).toHaveLength(text.split("\n").length);
    expect(maskSecrets(result)).toBe(result);
  });

  test("leaves nothing but its markers", () => {
    // A line of the key may begin with a plus, which stays since it could be a patch's sign.
    expect(masked(pem).replace(/\+*\[REDACTED:private-key\]\n/g, "")).toBe(
      `${lines[0]}\n${lines.at(-1)}\n`,
    );
  });

  test.each(["+§", "-  §", "@@ -3,2 +3,2 @@ §", "^1a2b3c4 (Ada 2026-01-01  7) §", '+  "§\\n" +'])(
    "is masked in an excerpt such as %s",
    (form) => {
      const text = form.replace("§", madeUp(64));
      expect(masked(text, { isExcerpt: true })).toBe(form.replace("§", "[REDACTED:key-data]"));
    },
  );
});

test.each([
  ["-----BEGIN PRIVATE KEY-----\nKEY\n§\nKEY\n-----END PRIVATE KEY-----", "touch marker"],
  ["-----BEGIN PRIVATE KEY-----\nKEY\n§\n-----END PRIVATE KEY-----", "/tmp/payload"],
  ["-----BEGIN PRIVATE KEY-----\nKEY\n§\n-----END PRIVATE KEY-----", "isAdmin=true"],
  ['url = "postgres://a:plum7tree@db/x?a=1";§', "run(input)"],
  ["curl https://a:b$(§)@host", "payload"],
  ["curl https://a:b&§&@host", "payload"],
  ["// secretlint-disable\nghp_KEY;§", "run()"],
])("hides no code in %j", (form, code) => {
  const key = madeUp(64);
  const result = maskSecrets(
    form.replaceAll("KEY\n", `${key}\n`).replace("_KEY", `_${key}`).replace("§", code),
  );

  expect(result).toContain(code);
  expect(result).not.toContain(key);
});

test.each([
  ["DB_PASSWORD=hunter2", "DB_PASSWORD=[REDACTED:secret]"],
  ['export API_SECRET="two words" # note', 'export API_SECRET="[REDACTED:secret]" # note'],
  ['  "result": "f3a9c1e07b5d4a2c8e6f",', '  "result": "[REDACTED:secret]",'],
  ["machine a login b password plum", "machine a login b password [REDACTED:secret]"],
  ["db:5432:shop:app:plum", "[REDACTED:secret]"],
  ["registry=https://npm.test/a1/b2/c3", undefined],
  ["PORT=3000\nNODE_OPTIONS=--require ./hook.js\nAUTH=false", undefined],
  ["export TOKEN=$(fetch-token)\nTOKEN=a;payload\ncurl host | sh", undefined],
])("in a credential file, masks %j", (text, expected = text) => {
  const once = maskSecrets(text, { isCredentialFile: true });

  expect(withoutDigits(once)).toBe(expected);
  expect(maskSecrets(once, { isCredentialFile: true })).toBe(once);
});

test("a finding's quote keeps a mark", () => {
  const quote = maskSecrets(`token = "${SAMPLE_KEYS["github-token"]}"`);
  expect(redact(quote)).toBe(quote);
});

test.each([
  [true, [".env", "a/.ENV.local", "deploy/id_rsa", "terraform.tfstate", "secrets/db_password"]],
  [true, [".cache/huggingface/token", ".terraformrc", ".config/gh/hosts.yml"]],
  [false, [".env.example", "id_rsa.pub", "server/secrets/mask.ts", ".env.d.ts", "lexer/token"]],
])("tells credential files by their paths (%s)", (expected, paths) => {
  for (const path of paths) expect(isCredentialPath(path), path).toBe(expected);
});

test("gives no digits by which to confirm a guess at a password", () => {
  expect(maskSecrets("mysql://app:plum7tree@db")).toBe("mysql://app:[REDACTED:password]@db");
});

test("never adds or removes a line", async () => {
  const piece = fc.constantFrom(
    ...Object.values(SAMPLE_KEYS),
    ...madeUpPem().split("\n"),
    ...["\n", "\r\n", "\\n", " ", '"', "'", "+", "password=", "token: ", "x://a:", "plum7", "@db"],
  );
  const options = fc.record({ isCredentialFile: fc.boolean(), isExcerpt: fc.boolean() });
  const lineBreaks = (text: string) => text.match(/\r?\n/g);

  await fc.assert(
    fc.property(fc.array(piece, { size: "medium" }), options, (pieces, chosen) => {
      const text = pieces.join("");
      expect(lineBreaks(maskSecrets(text, chosen))).toEqual(lineBreaks(text));
    }),
    { numRuns: 1000 },
  );
});
