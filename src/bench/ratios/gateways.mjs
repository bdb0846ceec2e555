// `serve` beside other MCP gateways, each on HTTP in front of the same stdio server.
import { setTimeout as sleep } from 'node:timers/promises';
import { Home, echoServer, hostCommand, inRepository } from '../lib/home.mjs';
import { LoadClient } from '../lib/load-client.mjs';
import { median, repeatFor, residentMb, timed, times, until } from '../lib/measure.mjs';
import { StdioAgent } from '../lib/stdio-agent.mjs';

const WARM_UP_MS = 8_000;
const MEASURE_MS = 3_000;
const CALLERS = 32;
const KILLS = 5;
const PORT = '4801';
const SERVER = echoServer().command;

/** @typedef {{command(home: Home): string[], tool: string, sse?: boolean}} Gateway */

const peer = (/** @type {string} */ name) => inRepository(`src/bench/node_modules/.bin/${name}`);

/** @type {Gateway} */
const HOST = { command: () => [...hostCommand(), 'serve', '--port', PORT, '--no-auth'], tool: 'server_echo' };

/** @type {Record<string, Gateway>} */
const PEERS = {
  'mcp-hub': {
    command(home) {
      const config = home.write('hub.json', JSON.stringify({ mcpServers: { server: { command: SERVER[0], args: SERVER.slice(1) } } }));
      return [peer('mcp-hub'), '--port', PORT, '--config', config];
    },
    tool: 'server__echo',
    sse: true,
  },
  'mcp-proxy': { command: () => [peer('mcp-proxy'), '--port', PORT, '--', ...SERVER], tool: 'echo' },
  supergateway: {
    command: () => [peer('supergateway'), '--stdio', SERVER.join(' '), '--outputTransport', 'streamableHttp', '--stateful', '--logLevel', 'none', '--port', PORT],
    tool: 'echo',
  },
};

/** @param {Gateway} gateway */
const measure = (gateway) =>
  Home.with({ mcp: { server: echoServer() } }, async (home) => {
    const launch = performance.now();
    home.spawn(gateway.command(home)).stdout.resume();
    const client = await until('the gateway', async () => {
      const candidate = await LoadClient.connect(Number(PORT), Boolean(gateway.sse)).catch(() => undefined);
      return (await candidate?.call(gateway.tool).catch(() => {})) ? candidate : undefined;
    });
    const start = performance.now() - launch;
    await sleep(1000);
    const idle = residentMb(home.processes(false));

    const echo = async () => (await client.call(gateway.tool)) === 'hi';
    const load = async (/** @type {number} */ duration) => (await Promise.all(Array.from({ length: CALLERS }, () => repeatFor(duration, echo)))).flat().length;
    await load(WARM_UP_MS);
    const serial = (await repeatFor(MEASURE_MS, echo)).toSorted((a, b) => a - b);
    const before = process.cpuUsage();
    const rate = (await load(MEASURE_MS)) / (MEASURE_MS / 1000);
    const { user, system } = process.cpuUsage(before);
    const generator = (user + system) / 10 / MEASURE_MS;
    const figures = { start, idle, rate, generator, p50: median(serial), p99: serial[Math.floor(serial.length * 0.99)], loaded: residentMb(home.processes(false)) };
    // No peer brings a killed server back.
    return { ...figures, recovery: gateway === HOST ? median(await times(KILLS, () => recover(client))) : NaN };
  });

/** @param {LoadClient} client */
async function recover(client) {
  await sleep(300);
  process.kill(Number(await client.call(HOST.tool, 'pid')), 'SIGKILL');
  return timed(async () => {
    while (!(await client.call(HOST.tool)));
  });
}

const spawnTime = () =>
  Home.with({}, async (home) => median(await times(KILLS, () => timed(async () => (await new StdioAgent(home.spawn(SERVER)).connect()).call('echo')))));

export async function gateways() {
  const host = await measure(HOST);
  /** @type {[string, typeof host][]} */
  const peers = [];
  for (const [name, gateway] of Object.entries(PEERS)) peers.push([name, await measure(gateway)]);

  /** @param {string} name @param {keyof typeof host} key @param {1 | -1} [order] */
  function besideBest(name, key, order = 1) {
    const [beside, best] = peers.toSorted(([, a], [, b]) => order * (a[key] - b[key]))[0];
    return { name, value: host[key], beside, base: best[key] };
  }
  return [
    besideBest('Median call, ms', 'p50'),
    besideBest('99th percentile, ms', 'p99'),
    besideBest('Calls per second', 'rate', -1),
    { name: "The load generator's CPU at that rate, %", value: host.generator, beside: 'one core', base: 100 },
    { name: 'From a kill to the next answer, ms', value: host.recovery, beside: 'a direct spawn', base: await spawnTime() },
    besideBest('Start, ms', 'start'),
    besideBest('Memory when idle, MB', 'idle'),
    besideBest('Memory under load, MB', 'loaded'),
  ];
}
