// Tells a program's own code from its docs, tests, data and comments.

const OTHER_FOLDER =
  /(^|\/)(docs?|documentation|man|examples?|samples?|(__)?tests?(__)?|testsuite|testing|testdata|specs?|e2e|fixtures?|__mocks__|bench(marks?)?|vendor|third_party|node_modules|dist|\.[^/]+)\//i;

const OTHER_FILE = [
  /\.(md|mdx|markdown|rst|txt|adoc|pod|tex|\d|po|pot|svg|css|snap|map|min\.js|d\.ts|pyi)$/i,
  /\.(json|ya?ml|toml|ini|cfg|xml|csv|lock|sum|mod|m4|ac|am|in|inc|mk|cmake)$/i,
  /(^|\/)(\.[^/]*|README|CHANGE(S|LOG)|NEWS|LICEN[CS]E|COPYING|AUTHORS|TODO|RELEASE-NOTES|Makefile[^/]*|setup\.py)$/i,
  /(^|\/)(test_[^/]*|tests?\.\w+|conftest\.py)$|[._-](test|test-d|spec|fixture|stories)s?\.\w+$/i,
  /[a-z]Tests?\.\w+$/,
];

const COMMENTS: [files: RegExp, comment: RegExp][] = [
  [/\.(py|rb|sh|bash|zsh|pl|pm|r|exs?|ps1|tf|nim|jl)$|(^|\/)[^./]+$/i, /(^|\s)#.*/],
  [/\.(sql|lua|hs|elm)$/i, /(^|\s)--.*/],
];
const SLASH_COMMENT = /(^|\s)\/\/.*|\/\*.*?(\*\/|$)|^\s*\*(\s.*|\/|$)/g;

/** A sentence inside a block comment or a docstring. */
const PROSE = /^\s*("""|'''|:\w+.*:|\.\. \w+::)|^\s*([\w`'"(),.-]+ ){5,}[\w`'"),.-]+$/;
/** Strings and line comments are matched too, since a comment cannot begin inside one. */
const BLOCKS = {
  python: /^[ \t]*[ru]?(?<block>"""[\s\S]*?"""|'''[\s\S]*?''')|"""[\s\S]*?"""|'''[\s\S]*?'''/gm,
  other: /^[ \t]*(?<block>\/\*[\s\S]*?\*\/)|"(?:\\.|[^"\\\n])*"|\/\/.*/gm,
};
/** A string of four or more words, unless it is a query. */
const MESSAGE =
  /(["'`])(?!.*\b(?:SELECT|WHERE|UPDATE|INSERT)\b)(?:(?!\1).)*?(?:\b[a-z]{2,} ){3}[a-z].*\1/g;
const STATEMENT = /^\s*(return|raise|assert|yield|throw|if|not|and|or|select|from|where)\b/i;
const IMPORT = /^\s*(import\s|from\s+\S+\s+import\s|#\s*include\b|using\s+[\w.]+;|use\s+\w+::)/;
const MAX_LINE_LENGTH = 1000;

export function isSource(path: string): boolean {
  return !OTHER_FOLDER.test(path) && !OTHER_FILE.some((pattern) => pattern.test(path));
}

/** A line without its comment, and without what a formatter changes: spaces, quotes, separators. */
export function essenceOf(text: string, path: string): string {
  const line = text.slice(0, MAX_LINE_LENGTH).trim();
  if (PROSE.test(line) && !STATEMENT.test(line)) return "";

  const comment = COMMENTS.find(([files]) => files.test(path))?.[1] ?? SLASH_COMMENT;
  return line
    .replace(comment, "")
    .replace(/[\s,;]/g, "")
    .replaceAll("'", '"')
    .replace(/\((\w+)\)=>/g, "$1=>");
}

/** Whether a bug can be in this line. One cannot be in a lone bracket, `else` or import. */
export function isCode({ text, essence }: { text: string; essence: string }): boolean {
  return (
    /[\p{L}\p{N}]/u.test(essence.replace(/^\W*(else|end|try|do)\W*$/, "")) && !IMPORT.test(text)
  );
}

export function withoutMessages(text: string): string {
  return text.slice(0, MAX_LINE_LENGTH).replace(MESSAGE, '""');
}

/** The numbers of the lines in docstrings and block comments, which no hunk alone can show. */
export function linesInBlockComments(file: string, path: string): Set<number> {
  const marked = file.replace(path.endsWith(".py") ? BLOCKS.python : BLOCKS.other, (all, block) =>
    block?.includes("\n") ? `\0${all.replaceAll("\n", "\n\0")}` : all,
  );

  return new Set(marked.split("\n").flatMap((line, index) => (line[0] === "\0" ? index + 1 : [])));
}
