const state = require('../internal/state.js');
const { lazyExports } = require('../internal/lazy.js');

const encoding = () => require('../internal/encoding.js');
const buffers = () => require('../internal/as-buffer.js');
const errors = () => require('../internal/errors.js');
const DEFAULT_MAX_BUFFER = 1024 * 1024;

/** @param {unknown} file @param {unknown[]} rest */
const sortArguments = (file, rest) => require('../internal/child-arguments.js').sortArguments(file, rest);

/**
 * @param {string} file
 * @param {string[]} args
 * @param {Record<string, any>} options
 * @returns {import('../internal/spawn.js').Launch}
 */
function launchOf(file, args, { shell, stdio = 'pipe', cwd, env, detached, windowsVerbatimArguments }) {
  const launch = {
    file,
    args,
    cwd,
    env: env ?? undefined,
    detached,
    verbatim: Boolean(windowsVerbatimArguments),
    stdio: Array.isArray(stdio) ? stdio : [stdio, stdio, stdio],
  };
  if (!shell) return launch;
  const program = typeof shell === 'string' ? shell : state.windows ? (state.env.ComSpec ?? 'cmd.exe') : '/bin/sh';
  const line = [file, ...args].join(' ');
  const isCmd = state.windows && /(^|\\)cmd(\.exe)?$/i.test(program);
  return { ...launch, file: program, args: isCmd ? ['/d', '/s', '/c', `"${line}"`] : ['-c', line], verbatim: isCmd };
}

/** @param {string} file @param {unknown[]} rest */
function spawn(file, ...rest) {
  const { args, options } = sortArguments(file, rest);
  return new (require('../internal/child-process.js').ChildProcess)(launchOf(file, args, options), options);
}

/** @param {string} file @param {unknown[]} rest @returns {Record<string, any>} */
function spawnSync(file, ...rest) {
  const { args, options } = sortArguments(file, rest);
  const launch = launchOf(file, args, options);
  let started;
  try {
    started = new (require('../internal/spawn.js').Started)(
      options.input == null ? launch : withPipedInput(launch),
      'spawnSync',
    );
  } catch (error) {
    if (!error.syscall) throw error;
    return { error, status: null, signal: null, output: null, pid: 0, stdout: null, stderr: null };
  }
  const limits = { ...options, maxBuffer: options.maxBuffer ?? DEFAULT_MAX_BUFFER };
  const { code, signal, failure, output: raw } = started.communicate(encoding().toBytes(options.input ?? ''), limits);
  const output = raw.map((bytes) => bytes && buffers().bufferOrText(bytes, options.encoding));
  const syscall = `spawnSync ${launch.file}`;
  return {
    ...(failure && { error: errors().systemError(failure, syscall, `${syscall} ${failure}`, { path: launch.file }) }),
    status: code,
    signal,
    output,
    pid: started.child.pid(),
    stdout: output[1],
    stderr: output[2],
  };
}

/** @param {import('../internal/spawn.js').Launch} launch */
function withPipedInput(launch) {
  return { ...launch, stdio: ['pipe', ...launch.stdio.slice(1)] };
}

/** @param {string} file @param {unknown[]} rest */
function execFileSync(file, ...rest) {
  const { args, options } = sortArguments(file, rest);
  const result = spawnSync(file, args, options);
  const stderr = result.stderr?.length ? String(result.stderr) : '';
  if (stderr && !options.stdio) binding('realm').write(2, stderr);
  if (!result.error && result.status === 0) return result.stdout;
  throw Object.assign(
    result.error ?? new Error(`Command failed: ${[file, ...args].join(' ')}${stderr && `\n${stderr}`}`),
    result,
  );
}

/** @param {string} command @param {Record<string, any>} [options] */
function execSync(command, options) {
  return execFileSync(command, { ...options, shell: options?.shell || true });
}

/** @param {string} file @param {unknown[]} rest */
function execFile(file, ...rest) {
  const { args, options, callback } = sortArguments(file, rest);
  const {
    encoding: name,
    maxBuffer,
    timeout,
    killSignal,
  } = /** @type {Record<string, any>} */ ({ encoding: 'utf8', ...options });
  const limit = maxBuffer ?? DEFAULT_MAX_BUFFER;
  const child = spawn(file, args, { ...options, stdio: 'pipe', timeout: 0 });
  const cmd = [file, ...args].join(' ');
  /** @type {Error | undefined} */
  let failure;

  /** A grandchild may hold the pipes open, so they are not waited for. */
  function stop() {
    child.stdout.destroy();
    child.stderr.destroy();
    child.kill(killSignal);
  }

  /** @param {'stdout' | 'stderr'} label @returns {() => string | Buffer} */
  function collect(label) {
    const stream = child[label];
    /** @type {any[]} */
    const chunks = [];
    let size = 0;
    if (encoding().isEncoding(name)) stream.setEncoding(name);
    stream.on('data', (/** @type {string | Buffer} */ chunk) => {
      const room = Math.max(limit - size, 0);
      size += Buffer.byteLength(chunk, stream.readableEncoding);
      chunks.push(size <= limit ? chunk : chunk.slice(0, room));
      if (size <= limit) return;
      failure ??= errors().codedError(
        'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
        `${label} maxBuffer length exceeded`,
        RangeError,
      );
      stop();
    });
    return () => (stream.readableEncoding ? chunks.join('') : Buffer.concat(chunks));
  }

  const collected = [collect('stdout'), collect('stderr')];
  const timer = timeout > 0 ? setTimeout(stop, timeout) : undefined;

  child.on('error', (error) => {
    failure ??= error;
    stop();
  });
  child.once('close', (code, signal) => {
    clearTimeout(timer);
    const [stdout, stderr] = collected.map((output) => output());
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
        code: code < 0 ? require('./util.js').getSystemErrorName(code) : code,
        killed: child.killed,
        signal,
      });
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  });
  return child;
}

/** @param {string} command @param {unknown[]} rest */
function exec(command, ...rest) {
  const { options, callback } = sortArguments(command, rest);
  return execFile(command, { ...options, shell: options.shell || true }, callback);
}

for (const start of [exec, execFile]) {
  /** @param {string} file @param {unknown[]} rest */
  const value = (file, ...rest) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @param {Error | null} error @param {unknown} stdout @param {unknown} stderr */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: start(file, ...rest, settle) });
  };
  Object.defineProperty(value, 'name', { value: start.name });
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value });
}

module.exports = {
  exec,
  execFile,
  execFileSync,
  execSync,
  spawn,
  spawnSync,
  ...lazyExports(() => require('../internal/child-process.js'), 'ChildProcess'),
};
