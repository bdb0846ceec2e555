// Plays OpenCode 1 to the installed bridge. Arguments: the plugin's file, and the "mcp" object.
// It prints a line of JSON for whatever OpenCode would see, and takes one per command.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const say = (line) => console.log(JSON.stringify(line));
const config = { mcp: JSON.parse(process.argv[3]) };
const client = {
  tui: { showToast: async ({ body }) => say({ toast: body }) },
  mcp: { add: async ({ body }) => say({ added: body }) },
};
const plugin = (await import(pathToFileURL(process.argv[2]))).default;
const hooks = await plugin.server({ client, directory: process.cwd() });
await plugin.setup({});
await hooks.config(config);
await hooks['chat.message']();
say({ mcp: config.mcp });

const sessions = {};
let lastId = 0;

async function request(server, method, params, headers) {
  const entry = config.mcp[server];
  const response = await fetch(entry.url, {
    method: 'POST',
    headers: { ...entry.headers, ...sessions[server], accept: 'application/json, text/event-stream', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: ++lastId, method, params }),
  });
  if (!response.ok) return { status: response.status };
  if (response.headers.get('content-type') === 'text/event-stream') say({ streaming: method });
  if (response.headers.has('mcp-session-id')) sessions[server] ??= { 'mcp-session-id': response.headers.get('mcp-session-id') };
  return JSON.parse((await response.text()).trim().split('data: ').at(-1));
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, server, tool, args, headers } = JSON.parse(line);
  const handshake = sessions[server] ? {} : await request(server, 'initialize', { protocolVersion: '2025-11-25', capabilities: {} });
  if (handshake.error) say({ ...handshake, id });
  else request(server, 'tools/call', { name: tool, arguments: args, _meta: { progressToken: id } }, headers).then((answer) => say({ ...answer, id }));
}
await hooks.dispose();
