// Finds the user's running host, or starts one. The folders and files are those of the Java side's
// Environment, HostRecord and AccessToken.
import { spawn } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exchange } from './http.mjs';
import { crypto, fs } from './node.mjs';

/** @typedef {import('./http.mjs').Host} Host */
/** @typedef {{java: string, argumentFile: string}} Program */

const PROOF_LIMIT = 5_000;
const POLL = 10;
/** After this, a turn's holder is taken for another process that got its id. */
const TURN_LIMIT = 15_000;
const WINDOWS = process.platform === 'win32';
/** What describes one run of OpenCode, and must not reach the projects of other agents. */
const PER_RUN = ['OPENCODE_CONFIG_CONTENT', 'OPENCODE_PERMISSION', 'OPENCODE_DISABLE_PROJECT_CONFIG'];
/** What may name a place relative to OpenCode's directory, which is not the host's. */
const PLACES = ['OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'];

/**
 * @param {string} variable
 * @param {string} fallback relative to the home folder
 */
export function xdg(variable, fallback) {
  const home = process.env[WINDOWS ? 'USERPROFILE' : 'HOME'] || os.homedir();
  return process.env[variable] || path.join(home, fallback);
}

/**
 * @param {string} file
 * @returns {any} undefined if it is missing or damaged
 */
export function readJson(file) {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

const stateFolder = () => path.join(xdg('XDG_STATE_HOME', '.local/state'), 'plugin-host');

/**
 * A host that has proved that it knows the token.
 * @param {Program} program
 * @param {number} deadline as `Date.now()` counts
 * @returns {Promise<Host>}
 */
export async function findOrStartHost(program, deadline) {
  /** @type {Start | undefined} */
  let start;
  const turn = new Turn(path.join(stateFolder(), 'starting.pid'));
  try {
    for (; Date.now() < deadline; await sleep(turn.isOurs && !start ? 0 : POLL)) {
      // Before the look, since the last holder kept its turn until its host answered.
      const mayStart = turn.isOurs;
      const host = await findHost();
      if (host) return host;
      if (start?.failure) throw new Error(start.failure);
      // A start that found another host ends well, and that host may have ended since.
      if (!mayStart) turn.tryToTake();
      else if (!start || start.ended) start = new Start(program);
    }
    throw new Error(`the host did not start in time; its log is in ${path.join(stateFolder(), 'logs')}`);
  } finally {
    start?.letGo();
    turn.leave();
  }
}

/** @returns {Promise<Host | undefined>} */
export async function findHost() {
  const folder = path.join(stateFolder(), 'hosts');
  const records = (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => readJson(path.join(folder, name)))
    .filter((record) => record?.version === 1 && isAlive(record.pid))
    .sort((a, b) => Number(a.port !== 4747) - Number(b.port !== 4747) || a.port - b.port);
  for (const { address, port } of records) {
    const token = process.env.PLUGIN_HOST_TOKEN?.trim() || readJson(path.join(stateFolder(), 'token.json'))?.token;
    if (token && (await knowsToken({ address, port }, token))) return { address, port, token };
  }
  return undefined;
}

/**
 * @param {Host} stranger
 * @param {string} token
 */
async function knowsToken(stranger, token) {
  const challenge = crypto.randomBytes(32).toString('hex');
  const answer = await exchange(stranger, 'GET', `/health?challenge=${challenge}`, undefined, PROOF_LIMIT).catch(() => {});
  return answer?.proof === crypto.createHmac('sha256', token).update(`proof:${stranger.port}:${challenge}`).digest('hex');
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * An update of the JDK can take away the one that was there at installation.
 * @param {Program} program
 */
export function javaOf({ java }) {
  const { JAVA_HOME } = process.env;
  const candidates = [java, JAVA_HOME && path.join(JAVA_HOME, 'bin', WINDOWS ? 'java.exe' : 'java')];
  return candidates.find((candidate) => candidate && fs.existsSync(candidate)) ?? 'java';
}

function hostEnvironment() {
  const environment = { ...process.env };
  for (const name of PER_RUN) delete environment[name];
  for (const name of PLACES) {
    const place = environment[name];
    if (place && !place.startsWith('~')) environment[name] = path.resolve(place);
  }
  return environment;
}

/** Spares clients that find no host at the same time a JVM each. The host's own lock decides any race. */
class Turn {
  isOurs = false;
  #file;

  /** @param {string} file */
  constructor(file) {
    this.#file = file;
  }

  tryToTake() {
    fs.mkdirSync(path.dirname(this.#file), { recursive: true, mode: 0o700 });
    try {
      fs.writeFileSync(this.#file, String(process.pid), { flag: 'wx' });
      this.isOurs = true;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
      const holder = readJson(this.#file);
      const age = Date.now() - (fs.statSync(this.#file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
      if (Math.abs(age) > TURN_LIMIT || (holder && !isAlive(holder))) fs.rmSync(this.#file, { force: true });
    }
  }

  leave() {
    if (this.isOurs) fs.rmSync(this.#file, { force: true });
  }
}

/** One attempt to start the host. Of those that race, one makes the host and the others end. */
class Start {
  ended = false;
  /** @type {string | undefined} */
  failure;
  #child;

  /** @param {Program} program */
  constructor(program) {
    const { java, argumentFile } = program;
    const cwd = stateFolder();
    // On Windows `detached` escapes neither `taskkill /T` nor a job object, so the program sees to that.
    const words = WINDOWS ? ['start'] : ['serve', '--on-demand'];
    this.#child = spawn(javaOf(program), [`@${argumentFile}`, ...words], {
      cwd,
      env: hostEnvironment(),
      detached: !WINDOWS,
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let output = '';
    this.#child.stderr.setEncoding('utf8').on('data', (text) => (output = (output + text).slice(-500)));
    this.#child.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
      this.failure = error.code === 'ENOENT' ? `there is no Java at ${java}, in JAVA_HOME or on the PATH` : error.message;
    });
    this.#child.on('close', (code, signal) => {
      this.ended = true;
      if (code !== 0) this.failure ??= `the host ended with ${signal ?? `exit code ${code}`}: ${output.trim()}`;
    });
  }

  letGo() {
    this.#child.stderr.destroy();
    this.#child.unref();
  }
}
