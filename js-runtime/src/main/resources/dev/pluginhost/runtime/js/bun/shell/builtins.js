// The commands that Bun's shell has of its own, so that a script needs no Unix programs.
const path = require('../../node/path.js');
const state = require('../../internal/state.js');
const { nextTurn } = require('../../internal/steps.js');
const { which } = require('../../internal/which.js');
const { print, reasonOf } = require('./streams.js');

/** @typedef {import('./streams.js').Streams} Streams */
/** @typedef {InstanceType<typeof import('./scope.js').Scope>} Scope */

/**
 * A failure is a call of `fail`, and any other result has status 0 unless it is a number.
 * @typedef {Streams & {scope: Scope, say(text: string): Promise<void>, fail(reason: string): Promise<void>}} Call
 * @typedef {(args: string[], call: Call) => unknown} Builtin
 */

/** @type {Record<string, string>} */
const ESCAPES = { a: '\x07', b: '\b', e: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\' };

/** Where the machine has programs of these names, they are faster and know more options. */
const FILE_COMMANDS = ['cat', 'cp', 'ls', 'mkdir', 'mv', 'rm', 'touch'];

/** @param {(file: string) => string} part @returns {Builtin} */
const eachPath =
  (part) =>
  (args, { say, fail }) =>
    args.length === 0 ? fail('missing operand') : say(args.map((file) => `${part(file)}\n`).join(''));

/** @type {Record<string, Builtin>} */
const BUILTINS = {
  true: () => 0,
  false: () => 1,
  basename: eachPath(path.basename),
  dirname: eachPath(path.dirname),
  pwd: (_, { scope, say }) => say(`${scope.cwd}\n`),

  echo(args, { say }) {
    const count = [...args, ''].findIndex((arg) => !/^-[neE]+$/.test(arg));
    const flags = args.slice(0, count).join('');
    const joined = args.slice(count).join(' ');
    const text = /e[^E]*$/.test(flags) ? joined.replace(/\\(.)/g, (all, char) => ESCAPES[char] ?? all) : joined;
    return say(flags.includes('n') || text.endsWith('\n') ? text : `${text}\n`);
  },

  exit([status], { scope, fail }) {
    scope.exited = true;
    if (status === undefined) return scope.status;
    return /^\d+$/.test(status) ? Number(status) % 256 : fail('numeric argument required');
  },

  export(args, { scope }) {
    for (const arg of args) {
      const [name, ...value] = arg.split('=');
      scope.exported[name] = value.length > 0 ? value.join('=') : scope.get(name);
    }
  },

  cd([name], { scope, fail }) {
    const given = name === '-' ? scope.get('OLDPWD') : (name ?? scope.get(state.windows ? 'USERPROFILE' : 'HOME'));
    const directory = path.resolve(scope.cwd, given);
    const stats = require('../../internal/fs/sync.js').statSync(directory, { throwIfNoEntry: false });
    return stats?.isDirectory() ? scope.enter(directory) : fail(`not a directory: ${given}`);
  },

  async which(names, { scope, say }) {
    const found = names.map((name) => which(name, { PATH: scope.get('PATH'), cwd: scope.cwd }));
    await say(found.map((program, index) => `${program ?? `which: ${names[index]} not found`}\n`).join(''));
    return Number(names.length === 0 || found.includes(null));
  },

  async seq(args, { say, fail }) {
    const [separator, ...rest] = args[0] === '-s' ? args.slice(1) : ['\n', ...args];
    const numbers = rest.map(Number);
    const first = numbers.length > 1 ? numbers[0] : 1;
    const last = numbers[numbers.length - 1];
    const step = numbers.length === 3 ? numbers[1] : Math.sign(last - first) || 1;
    if (numbers.length > 3 || !Number.isFinite(first + last + step) || step === 0) return fail('invalid argument');
    const count = Math.floor((last - first) / step) + 1;
    for (let done = 0; done < count; done += 1000) {
      await say(
        Array.from({ length: Math.min(count - done, 1000) }, (_, i) => first + (done + i) * step + separator).join(''),
      );
      await nextTurn();
    }
    return 0;
  },

  async yes(args, { say }) {
    const lines = `${args.join(' ') || 'y'}\n`.repeat(1000);
    for (;;) await Promise.all([say(lines), nextTurn()]);
  },
};

/** @param {string} name @param {Scope} scope @returns {Builtin | undefined} */
function find(name, scope) {
  if (Object.hasOwn(BUILTINS, name)) return BUILTINS[name];
  if (!FILE_COMMANDS.includes(name) || (!state.windows && which(name, { PATH: scope.get('PATH') }))) return undefined;
  return require('./file-commands.js')[name];
}

/**
 * @param {string} name @param {string[]} args @param {Scope} scope @param {Streams} streams
 * @returns {Promise<number | undefined>} the status, if there is such a command
 */
async function runBuiltin(name, args, scope, streams) {
  const command = find(name, scope);
  if (!command) return undefined;
  let status = 0;
  /** @param {string} reason */
  function fail(reason) {
    status = 1;
    return print(streams.stderr, `${name}: ${reason}\n`);
  }
  try {
    const result = await command(args, { ...streams, scope, fail, say: (text) => print(streams.stdout, text) });
    return typeof result === 'number' ? result : status;
  } catch (error) {
    if (!error.syscall) throw error;
    await fail(reasonOf(error));
    return status;
  }
}

module.exports = { runBuiltin };
