// Runs the Web Platform Test in WPT_FILE, with the checkout as the working directory. It prints a
// line for each case: the word "case", its name, PASS or FAIL, and why.
/* global location, setup, add_result_callback, add_completion_callback, done */
const fs = require('node:fs');
const path = require('node:path');

const file = process.env.WPT_FILE;

const locate = (url) => path.join(url[0] === '/' ? process.cwd() : path.dirname(file), url);
const read = (url) => fs.readFileSync(locate(url), 'utf8');
const ascii = (text) => JSON.stringify(String(text)).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);

globalThis.self = globalThis;
globalThis.location = new URL('http://localhost/test.any.html');
globalThis.GLOBAL = { isWindow: () => false, isWorker: () => false, isShadowRealm: () => false };

// Tests fetch their tables of data by a relative URL.
const realFetch = fetch;
globalThis.fetch = async (url, options) =>
  typeof url === 'string' && !URL.canParse(url) ? new Response(read(url)) : realFetch(url, options);

// Outside a page, a relative URL has nothing to be resolved against.
globalThis.Request = new Proxy(Request, {
  construct: (Real, [input, ...rest]) =>
    new Real(typeof input === 'string' ? (URL.parse(input, location)?.href ?? input) : input, ...rest),
});

// A browser would only log these. A case that depends on one fails by itself.
process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});

const source = fs.readFileSync(file, 'utf8');
globalThis.META_TITLE = path.basename(file);
(0, eval)(read('/resources/testharness.js'));
setup({ explicit_done: true });

const seen = new Map();
add_result_callback(({ name, status, message }) => {
  seen.set(name, (seen.get(name) ?? 0) + 1);
  process.stdout.write(`case\t${ascii(name)} ${seen.get(name)}\t${status === 0 ? 'PASS\t' : `FAIL\t${ascii(message)}`}\n`);
});
add_completion_callback(() => process.exit(0));

// One script, so that its parts share their constants, as the scripts of a page do.
const helpers = Array.from(source.matchAll(/^\/\/ META: script=(.+)$/gm), ([, url]) => read(url.trim()));
try {
  (0, eval)([...helpers, source].join('\n;'));
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
done();
