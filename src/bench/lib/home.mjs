// A throw-away home, and hosts that run in it from the built jar.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Agent } from './agent.mjs';
import { until } from './measure.mjs';

/** @param {string} relative to the repository's root */
export const inRepository = (relative) => fileURLToPath(new URL(`../../../${relative}`, import.meta.url));

export const hostCommand = () => process.env.PLUGIN_HOST_CMD?.split(' ') ?? ['java', '-jar', inRepository('host/target/plugin-host.jar')];

/** Longer than a host waits before it makes its class archives. */
const SETTLING_MS = 6_000;

/** The config entry of a server with this many tools. @param {number} tools @param {string} [name] makes its catalogue its own */
export const echoServer = (tools = 1, name = '') => ({ command: [process.execPath, inRepository('src/bench/lib/server.mjs'), String(tools), name] });

export class Home {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'plugin-host-bench-'));
  project = fs.mkdtempSync(path.join(this.folder, 'project-'));
  /** @type {NodeJS.ProcessEnv} */
  env = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: this.folder, PWD: this.project };

  /** Runs `use` with a home that has this config, and ends what was started in it. @template T @param {object} config @param {(home: Home) => Promise<T>} use */
  static async with(config, use) {
    const home = new Home();
    try {
      home.write('opencode.json', JSON.stringify(config));
      return await use(home);
    } finally {
      await home.endAll();
      fs.rmSync(home.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** @param {string} name below OpenCode's config folder @param {string | Buffer} content */
  write(name, content) {
    const file = path.join(this.folder, '.config', 'opencode', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  /** @param {string[]} command */
  spawn([program, ...args]) {
    const child = spawn(program, args, { cwd: this.project, env: this.env });
    child.stderr.resume();
    return child;
  }

  /** Those that run in this home, a host that has detached itself too. @param {boolean} [servers] only the echo servers, or only the others */
  processes(servers) {
    return fs.readdirSync('/proc').map(Number).filter((pid) => {
      try {
        const [environment, command] = ['environ', 'cmdline'].map((file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0'));
        return environment.includes(`HOME=${this.folder}`) && servers !== (command[1] !== echoServer().command[1]);
      } catch {
        return false;
      }
    });
  }

  async endAll() {
    for (const pid of this.processes()) spawnSync('kill', [String(pid)]);
    await until('the processes to end', () => !this.processes().length);
  }

  /** Waits until a host's first run has made what later ones start from. */
  async settle() {
    const usual = this.processes().length;
    await sleep(SETTLING_MS);
    for (let quiet = 0; quiet < 20; await sleep(100)) quiet = this.processes().length > usual ? 0 : quiet + 1;
  }

  /** @param {string[]} args */
  run(...args) {
    const started = performance.now();
    const child = this.spawn([...hostCommand(), ...args]);
    const run = { child, pid: Number(child.pid), log: '', exited: once(child, 'exit'), elapsed: () => performance.now() - started };
    for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (run.log += chunk));
    return run;
  }

  async serve() {
    const run = this.run('serve', '--port', '0', '--no-auth');
    const [url] = await until('the host', () => /http:\S+\/mcp/.exec(run.log));
    return Object.assign(run, { agent: (query = '') => new Agent(url + query).connect() });
  }
}
