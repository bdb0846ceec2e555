// Runs a parsed script.
const path = require('../../node/path.js');
const { Started } = require('../../internal/spawn.js');
const { unsupported } = require('../../internal/unsupported.js');
const { runBuiltin } = require('./builtins.js');
const { Collector, Pipe, copy, fromContent, fromFile, print, reasonOf, toBuffer, toFile } = require('./streams.js');
const { CommandError, expandAll, expandOne } = require('./words.js');

/** @typedef {import('./parser.js').Node} Node */
/** @typedef {import('./streams.js').Streams} Streams */
/** @typedef {InstanceType<typeof import('./scope.js').Scope>} Scope */

const fs = () => require('../../internal/fs/sync.js');

/** @param {Node} node @param {Scope} scope @param {Streams} streams @returns {Promise<number>} its status */
async function run(node, scope, streams) {
  if (scope.exited) return scope.status;
  try {
    scope.status = await statusOf(node, scope, streams);
  } catch (error) {
    if (error instanceof CommandError) await print(streams.stderr, `bun: ${error.message}\n`).catch(() => {});
    else if (error.code !== 'EPIPE') throw error;
    scope.status = 1;
  }
  return scope.status;
}

/** @param {Node} node @param {Scope} scope @param {Streams} streams @returns {Promise<number>} */
async function statusOf(node, scope, streams) {
  const next = (/** @type {Node} */ part) => run(part, scope, streams);
  switch (node.type) {
    case 'sequence':
      for (const item of node.items) await next(item);
      return scope.status;
    case '&&':
      return (await next(node.left)) || next(node.right);
    case '||':
      return (await next(node.left)) && next(node.right);
    case 'not':
      return Number((await next(node.body)) === 0);
    case 'if':
      if ((await next(node.condition)) === 0 || scope.exited) return next(node.yes);
      return node.no ? next(node.no) : 0;
    case 'test':
      return (await holds(node.words, scope, streams)) ? 0 : 1;
    case 'subshell':
      return run(node.body, scope.copy(), await redirected(node.redirects, scope, streams));
    case 'pipeline':
      return runPipeline(node.items, scope, streams);
    case 'command':
      return runCommand(node, scope, streams);
  }
}

/** @param {Scope} scope @param {Streams} streams @returns {import('./words.js').Surroundings & {status: number}} */
function surroundingsOf(scope, streams) {
  return {
    /** That of the latest command substitution. */
    status: 0,
    cwd: scope.cwd,
    variable: (name) => scope.get(name),
    async outputOf(script) {
      const stdout = new Collector();
      this.status = await run(script, scope.copy(), { ...streams, stdout });
      return stdout.buffer().toString();
    },
  };
}

/** @param {Node[]} stages @param {Scope} scope @param {Streams} streams */
async function runPipeline(stages, scope, streams) {
  const pipes = stages.slice(1).map(() => new Pipe());
  const running = stages.map(async (stage, index) => {
    const [before, after] = [pipes[index - 1], pipes[index]];
    try {
      return await run(stage, scope.copy(), {
        ...streams,
        stdin: before ?? streams.stdin,
        stdout: after ?? streams.stdout,
      });
    } finally {
      before?.close();
      after?.close();
    }
  });
  return (await Promise.all(running))[stages.length - 1];
}

/** @param {import('./parser.js').Word[]} words @param {Scope} scope @param {Streams} streams */
async function holds(words, scope, streams) {
  const texts = [];
  for (const word of words) texts.push(await expandOne(word, surroundingsOf(scope, streams)));
  const [first, second, third] = texts;
  if (texts.length === 3 && ['==', '=', '!='].includes(second)) return (first === third) === (second !== '!=');
  if (texts.length === 2 && ['-z', '-n'].includes(first)) return (second === '') === (first === '-z');
  if (texts.length !== 2 || !['-e', '-f', '-d', '-c'].includes(first))
    throw unsupported('This kind of [[ test ]] in Bun.$');
  const file = path.resolve(scope.cwd, second);
  const stats = second !== '' && fs().existsSync(file) && fs().statSync(file);
  return (
    stats && { '-e': true, '-f': stats.isFile(), '-d': stats.isDirectory(), '-c': stats.isCharacterDevice() }[first]
  );
}

/** @param {import('./parser.js').Redirect[]} redirects @param {Scope} scope @param {Streams} given */
async function redirected(redirects, scope, given) {
  const streams = { ...given };
  for (const { descriptor, operator, target, content } of redirects) {
    const name = await expandOne(target, surroundingsOf(scope, given));
    try {
      if (operator === '<') {
        streams.stdin = content ? fromContent(content) : fromFile(name, scope.cwd);
        continue;
      }
      const sink = content ? toBuffer(content) : sinkNamed(name, operator, scope, streams);
      if (descriptor !== '2') streams.stdout = sink;
      if (descriptor !== '1') streams.stderr = sink;
    } catch (error) {
      throw error.syscall ? new CommandError(`${reasonOf(error)}: ${name}`) : error;
    }
  }
  return streams;
}

/** @param {string} name @param {string} operator @param {Scope} scope @param {Streams} streams */
function sinkNamed(name, operator, scope, { stdout, stderr }) {
  const [output, errors] = operator === '>&' ? ['1', '2'] : ['/dev/stdout', '/dev/stderr'];
  if (name === output || name === errors) return name === output ? stdout : stderr;
  if (operator === '>&') throw unsupported('A redirection to a descriptor other than 1 or 2 in Bun.$');
  return toFile(name, scope.cwd, operator === '>>');
}

/** @param {import('./parser.js').Command} command @param {Scope} scope @param {Streams} given */
async function runCommand({ assignments, words, redirects }, scope, given) {
  const surroundings = surroundingsOf(scope, given);
  const [name, ...args] = await expandAll(words, surroundings);
  const streams = await redirected(redirects, scope, given);
  const own = name !== undefined && assignments.length > 0 ? scope.copy() : scope;
  for (const [variable, word] of assignments) {
    const value = await expandOne(word, surroundings);
    if (name === undefined) scope.set(variable, value);
    else own.exported[variable] = value;
  }
  if (name === undefined) return surroundings.status;
  return (await runBuiltin(name, args, own, streams)) ?? runProgram(name, args, own, streams);
}

/** @param {string} name @param {string[]} args @param {Scope} scope @param {Streams} streams */
async function runProgram(name, args, scope, streams) {
  let child;
  try {
    child = start(name, args, scope, streams);
  } catch (error) {
    if (!error.syscall && name !== '') throw error;
    const missing = error.code === 'ENOENT' || name === '';
    await print(streams.stderr, `bun: ${missing ? 'command not found' : reasonOf(error)}: ${name}\n`);
    return 1;
  }
  const { stdin, stdout, stderr } = streams;
  /** @type {unknown} */
  let inputFailure;
  /** Closing its pipe tells the program. @param {Promise<void>} copying @param {number} descriptor */
  const pump = (copying, descriptor) => copying.catch(() => {}).then(() => child.closePipe(descriptor));
  const read = () => stdin.read().catch((error) => Promise.reject((inputFailure = error)));
  // A program need not read its input, nor the next one its output.
  if (stdin.file === undefined) pump(copy({ read }, { write: (bytes) => child.write(bytes) }), 0);
  await Promise.all([stdout, stderr].map((sink, i) => pump(copy({ read: () => child.read(i + 1) }, sink), i + 1)));
  const status = await child.exited();
  if (inputFailure) throw inputFailure;
  return status;
}

/** @param {string} file @param {string[]} args @param {Scope} scope @param {Streams} streams */
function start(file, args, { cwd, exported: env }, { stdin, stdout, stderr }) {
  /** @type {unknown[]} */
  const stdio = [stdin, stdout, stderr].map(({ file }) => (file ? { file } : file === null ? 'ignore' : 'pipe'));
  if (stderr === stdout) stdio[2] = 'merge';
  return new Started({ file, args, stdio, cwd, env }, 'spawn').child;
}

module.exports = { run };
