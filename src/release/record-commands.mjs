// Runs every command of a released jar, and prints its flags, exit codes and --json fields, for ReleasedCommandsIT:
//
//   node src/release/record-commands.mjs plugin-host.jar > host/src/test/resources/released/0.1.0/commands.json
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const COMMANDS = `serve, start, stop, install, uninstall, attach, hook, mcp list, mcp ls, mcp connect, mcp disconnect,
  mcp restart, mcp logs, mcp auth, mcp logout, plugin list, plugin ls, plugin new, plugin update, tools, call, config,
  doctor, trust, token, token create, token list, token ls, token revoke, dashboard, demo, completion`;

const WITHOUT_HOST = `mcp list --json, plugin list --json, tools --json, call a_echo --json, mcp logs nobody, mcp connect a,
  mcp disconnect a, mcp restart a, stop, dashboard --no-browser, tools --port 1, config --json, config --schema,
  config --directory missing, doctor --json, trust --json, trust --revoke --json, trust --revoke, trust missing, token,
  token create one --tools a_*, token create two --metrics --days 1, token create one --tools a_*, token create three,
  token list --json, token revoke one, token revoke one, plugin new --ts fresh, plugin new --ts fresh, plugin new fresh,
  plugin update, plugin update nobody, mcp logout a --json, mcp logout nobody, mcp auth nobody --no-browser,
  uninstall opencode, uninstall nobody, install nobody, serve --port 65536, completion, --version, mcp, plugin, nothing`;

const WITH_HOST = `mcp connect a --json, mcp connect gone --json, mcp list --json, mcp list --directory . --json,
  mcp list --port 1, mcp restart a --json, mcp restart nobody, mcp disconnect gone --json, mcp logs a --json,
  mcp logs nobody, doctor --json, plugin list --json, tools --json, call a_echo {"text":"hi"} --json, call a_rpc_error,
  call a_raw {"result":{"isError":true}} --json, call nobody, call a_echo {oops, call a_echo [], call a_echo word,
  call a_echo {} {}, call, config --json, dashboard --no-browser --json, stop --json, stop`;

/** The test has a server with the same three tools in the place of URL. */
const CONFIG = {
  mcp: {
    a: { type: 'remote', url: 'URL' },
    gone: { type: 'local', command: ['no-such-program'] },
    broken: { type: 'local' },
  },
};

const jar = path.resolve(process.argv[2]);
const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'record-commands-')));
const project = path.join(home, 'project');
const options = { cwd: project, env: { HOME: home, PATH: process.env.PATH, LC_ALL: 'C.UTF-8' } };

/** @param {string} list */
const linesOf = (list) => list.split(/,\s+/);

/** @param {string} line @returns {Promise<{exit: number, out: string}>} */
function run(line) {
  return new Promise((resolve) => {
    const words = ['-XX:TieredStopAtLevel=1', '-jar', jar, ...line.split(' ')];
    execFile('java', words, options, (error, out) => resolve({ exit: Number(error?.code ?? 0), out }));
  });
}

/** Each path to a value, with the value's type. @param {unknown} value @returns {string[]} */
function fieldsOf(value, at = '') {
  if (Array.isArray(value)) return [`${at}:array`, ...value.flatMap((item) => fieldsOf(item, `${at}[]`))];
  if (typeof value !== 'object' || value === null) return [`${at}:${value === null ? 'null' : typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${at}.${key}`));
}

/** @param {string} list */
async function record(list) {
  const runs = [];
  for (const line of linesOf(list)) {
    const { exit, out } = await run(line);
    const fields = line.endsWith('--json') && out ? [...new Set(fieldsOf(JSON.parse(out)))] : [];
    // Whether a retry is planned or under way depends on the moment.
    runs.push({ line, exit, fields: fields.filter((field) => !field.includes('nextRetry')).join(' ') });
  }
  return runs;
}

/** @param {any} request */
function answer({ method, params }) {
  if (method === 'initialize') {
    return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } } };
  }
  if (method === 'tools/list') {
    return { result: { tools: ['echo', 'raw', 'rpc_error'].map((name) => ({ name, description: name, inputSchema: { type: 'object' } })) } };
  }
  if (params?.name === 'rpc_error') return { error: { code: -32602, message: 'no such invoice' } };
  return { result: params?.arguments?.result ?? { content: [{ type: 'text', text: params?.arguments?.text ?? '' }] } };
}

const server = createServer(async (request, response) => {
  const message = /** @type {any} */ (request.method === 'POST' ? await json(request) : undefined);
  if (message?.id === undefined) response.writeHead(message ? 202 : 405).end();
  else response.setHeader('Content-Type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...answer(message) }));
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());

const plugins = path.join(home, '.config/opencode/plugins');
for (const folder of [project, plugins]) fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(path.join(plugins, 'damaged.jar'), 'not a jar');
fs.writeFileSync(path.join(plugins, '../opencode.json'), JSON.stringify(CONFIG).replace('URL', `http://127.0.0.1:${port}/mcp`));

/** @type {Record<string, string>} */
const flags = {};
for (const command of linesOf(COMMANDS)) {
  const { out } = await run(`${command} --help`);
  flags[command] = [...new Set(out.match(/(?<=^ {2}(?:-\w, | {4})?)--?[a-zA-Z][\w-]*/gm))].join(' ');
}
const withoutHost = await record(WITHOUT_HOST);
const host = spawn('java', ['-jar', jar, 'serve', '--port', '0'], { ...options, stdio: 'ignore' });
try {
  while (host.exitCode === null && (await run('dashboard --no-browser')).exit !== 0) await sleep(200);
  const withHost = await record(WITH_HOST);
  console.log(JSON.stringify({ config: CONFIG, flags, withoutHost, withHost }, null, 2));
} finally {
  host.kill();
  server.close().closeAllConnections();
  fs.rmSync(home, { recursive: true, force: true });
}
