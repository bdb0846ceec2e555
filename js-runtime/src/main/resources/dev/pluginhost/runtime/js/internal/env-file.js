// Files of environment variables, as in `.env`.
const { checkType } = require('./validate.js');

/** A quoted value may span lines. Any other ends at a comment. */
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([^\s#=]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** @param {string} content @returns {Record<string, string>} */
function parseEnv(content) {
  const text = checkType(content, 'content', 'string')
    .replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n');
  return Object.fromEntries(
    Array.from(text.matchAll(ASSIGNMENT), ([, name, double, single, backquoted, bare]) => [
      name,
      double?.replaceAll('\\n', '\n') ?? single ?? backquoted ?? bare.trim(),
    ]),
  );
}

/** A variable that is already set keeps its value. @param {import('./fs/calls.js').PathLike} file */
function loadEnvFile(file = '.env') {
  for (const [name, value] of Object.entries(parseEnv(require('./fs/sync.js').readFileSync(file, 'utf8'))))
    process.env[name] ??= value;
}

module.exports = { loadEnvFile, parseEnv };
