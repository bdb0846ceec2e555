// Finds the user's running host, or starts one. The folders and files are those of the Java side's
// Environment, HostRecord and AccessToken.
import { spawn } from 'node:child_process';
import { createHmac, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exchange } from './http.mjs';

/** @typedef {import('./http.mjs').Host} Host */
/** @typedef {{java: string, argumentFile: string}} Program */

const PROOF_LIMIT = 5_000;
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
  try {
    for (; Date.now() < deadline; await sleep(25)) {
      const host = await findHost();
      if (host) return host;
      if (start?.failure) throw new Error(start.failure);
      // A start that found another host ends well, and that host may have ended since.
      if (!start || start.ended) start = new Start(program);
    }
    throw new Error(`the host did not start in time; its log is in ${path.join(stateFolder(), 'logs')}`);
  } finally {
    start?.letGo();
  }
}

/** @returns {Promise<Host | undefined>} */
async function findHost() {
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
  const challenge = randomBytes(32).toString('hex');
  const answer = await exchange(stranger, 'GET', `/health?challenge=${challenge}`, undefined, PROOF_LIMIT).catch(() => {});
  return answer?.proof === createHmac('sha256', token).update(`proof:${stranger.port}:${challenge}`).digest('hex');
}

/** @param {number} pid */
function isAlive(pid) {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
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

/** One attempt to start the host. Of those that race, one makes the host and the others end. */
class Start {
  ended = false;
  /** @type {string | undefined} */
  failure;
  #child;

  /** @param {Program} program */
  constructor({ java, argumentFile }) {
    const cwd = stateFolder();
    fs.mkdirSync(cwd, { recursive: true, mode: 0o700 });
    // An update of the JDK can take away the one that was there at installation.
    const { JAVA_HOME } = process.env;
    const command = [java, JAVA_HOME && path.join(JAVA_HOME, 'bin', WINDOWS ? 'java.exe' : 'java')].find(
      (candidate) => candidate && fs.existsSync(candidate),
    );
    // On Windows `detached` escapes neither `taskkill /T` nor a job object, so the program sees to that.
    const words = WINDOWS ? ['start'] : ['serve', '--on-demand'];
    this.#child = spawn(command ?? 'java', [`@${argumentFile}`, ...words], {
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
