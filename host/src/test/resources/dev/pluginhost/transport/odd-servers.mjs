// Serves the table of habits.mjs, and tries the TypeScript SDK's client on each row.
//   odd-servers.mjs table SDK_FOLDER  prints {NAME: {entry, hostOnly, sdk}} on one line, and serves until its input ends
//   odd-servers.mjs stdio NAME        is that one server
import { once } from 'node:events';
import http from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import habits, { event, fault, greeting, json } from './habits.mjs';

/** Long enough on a busy machine. Only a server that ignores the POST makes the client wait it out. */
const HANDSHAKE_MILLIS = 6000;

/** The tool `echo` tells how often it has run with that text. */
function replyTo(habit, message, state) {
  const odd = habit.reply?.(message);
  if (odd !== undefined || message.id === undefined || message.method === undefined) return odd;
  const said = message.params?.arguments?.text;
  state.runs.push(said);
  const result = {
    initialize: greeting(),
    ping: {},
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: `${said} ${state.runs.filter((run) => run === said).length}` }] },
  }[message.method];
  return result ? { jsonrpc: '2.0', id: message.id, result } : fault(message, -32601, 'Method not found');
}

function streamable({ request, response, message, answer }) {
  if (request.method !== 'POST') return response.writeHead(405).end();
  if (message.method === 'initialize') response.setHeader('mcp-session-id', 'first');
  const reply = answer();
  return reply ? json(response, reply) : response.writeHead(202).end();
}

function sse({ request, response, stream, answer }, habit, streams) {
  if (request.method === 'GET') {
    response.number = streams.push(response) - 1;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.write(`event: endpoint\ndata: ${habit.endpoint ?? '/messages'}?stream=${response.number}\n\n`);
  }
  if (!stream) return response.writeHead(405).end();
  (habit.accept ?? (() => response.writeHead(202).end('Accepted')))(response);
  const reply = answer();
  return reply && stream.write(event(reply));
}

async function listen(habit) {
  const state = { runs: [] };
  const streams = [];
  const server = http.createServer(async (request, response) => {
    const message = JSON.parse((await text(request).catch(() => '')) || '{}');
    const [path, query] = request.url.split('?');
    const stream = streams[new URLSearchParams(query).get('stream')];
    const exchange = { request, response, message, path, stream, answer: () => replyTo(habit, message, state) };
    if (!habit.http?.(exchange, state)) (habit.wire === 'sse' ? sse : streamable)(exchange, habit, streams);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { type: 'remote', url: `http://127.0.0.1:${server.address().port}${habit.path ?? '/mcp'}` };
}

/** Connects as OpenCode does: Streamable HTTP, and SSE if that fails in any way. */
async function connect(sdk, { url, command }) {
  const transports = url
    ? [new sdk.StreamableHTTPClientTransport(new URL(url)), new sdk.SSEClientTransport(new URL(url))]
    : [new sdk.StdioClientTransport({ command: command[0], args: command.slice(1), stderr: 'ignore' })];
  const failures = [];
  for (const transport of transports) {
    const client = new sdk.Client({ name: 'sdk', version: '1' });
    try {
      await client.connect(transport, transport === transports.at(-1) ? {} : { timeout: HANDSHAKE_MILLIS });
      return client;
    } catch (failure) {
      failures.push(failure.message);
    }
  }
  throw new Error(failures.join('; '));
}

async function use(sdk, entry) {
  const client = await connect(sdk, entry);
  try {
    const [{ name }] = (await client.listTools()).tools;
    const echo = async (said) => (await client.callTool({ name, arguments: { text: said } })).content[0].text;
    return `${await echo('sdk')}, ${await echo('sdk again')}`;
  } finally {
    await client.close();
  }
}

async function serveTable(folder) {
  const sdk = {};
  for (const part of ['index', 'streamableHttp', 'sse', 'stdio']) {
    Object.assign(sdk, await import(pathToFileURL(`${folder}/dist/esm/client/${part}.js`).href));
  }
  const rows = Object.entries(habits).map(async ([name, habit]) => {
    const start = async () =>
      habit.wire === 'stdio'
        ? { type: 'local', command: [process.execPath, fileURLToPath(import.meta.url), 'stdio', name] }
        : listen(habit);
    return [name, { entry: await start(), hostOnly: habit.hostOnly, sdk: await use(sdk, await start()).catch(String) }];
  });
  console.log(JSON.stringify(Object.fromEntries(await Promise.all(rows))));
  process.stdin.on('end', () => process.exit()).resume();
}

function serveStdio(name) {
  const state = { runs: [] };
  createInterface(process.stdin).on('line', (line) => {
    const reply = replyTo(habits[name], JSON.parse(line), state);
    if (reply) console.log(JSON.stringify(reply));
  });
}

const [mode, argument] = process.argv.slice(2);
await (mode === 'stdio' ? serveStdio(argument) : serveTable(argument));
