// Uses a released jar as a person would, and keeps the home folder that it leaves, for ReleasedHomeIT.
// The namespaces give it the same paths and ports on every machine, and end whatever it started:
//
//   unshare --map-root-user --mount --net --pid --fork --mount-proc \
//     node src/release/record-home.mjs plugin-host.jar host/src/test/resources/released/0.1.0
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

if (process.pid !== 1) throw new Error('Run this with the command at the top of the file');
const [jar, target] = process.argv.slice(2).map((given) => path.resolve(given));
const HOME = '/srv/ada';
const REMOTE = 'http://127.0.0.1:4811';
const HOST = 'http://127.0.0.1:4747';
const STATE = `${HOME}/.local/state/plugin-host`;
const DIARY = `${HOME}/.config/opencode/plugins/diary.jar`;
const env = { HOME, PATH: `${HOME}/bin:/usr/bin:/bin`, LC_ALL: 'C.UTF-8', npm_config_registry: REMOTE };

/** What each agent's files held before `install`. */
const AGENT_FILES = {
  opencode: {},
  claude: {
    '.claude.json': '{\n  "mcpServers": {\n    "mine": { "command": "mine" }\n  }\n}\n',
    '.claude/settings.json': '{\n  "model": "mine"\n}\n',
  },
  codex: { '.codex/config.toml': '# Mine.\nmodel = "mine"\n' },
  cursor: { '.cursor/mcp.json': '{\n  "mcpServers": {\n    "mine": { "command": "mine" }\n  }\n}\n' },
  vscode: { '.config/Code/User/mcp.json': '{\n  // Mine.\n  "inputs": []\n}\n' },
  gemini: { '.gemini/settings.json': '{\n  "theme": "mine"\n}\n' },
};

/** Left out for their size, or because no release reads them. */
const NOT_KEPT = /^(bin|scratch|\.npm)\b|\/logs$|worker-classes|plugin-host\.jar$|\.mjs$|\.jsa$|package-lock\.json$/;

/** The result of a request to either server. Its source is also the local server's. */
function answer({ method }, secret) {
  const results = {
    initialize: {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {}, prompts: {}, resources: {} },
      serverInfo: { name: 'notes', version: '1' },
      instructions: 'Read before you write.',
    },
    'tools/list': { tools: [{ name: 'read', description: `Reads über ${secret}.`, inputSchema: { type: 'object' } }] },
    'prompts/list': { prompts: [{ name: 'summary' }] },
    'resources/list': { resources: [{ uri: 'notes://index', name: 'index' }] },
    'resources/templates/list': { resourceTemplates: [{ uriTemplate: 'notes://{id}', name: 'note' }] },
  };
  return results[method] ?? {};
}

const LOCAL_SERVER = `#!${process.execPath}
${answer}
setInterval(() => {}, 1000);
require('readline').createInterface(process.stdin).on('line', (line) => {
  const request = JSON.parse(line);
  const result = answer(request, process.env.NOTES_PASSWORD ?? 'all');
  if ('id' in request) console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, result }));
});`;

const PACKAGE = { name: 'counter', version: '1.0.0', type: 'module', main: 'index.js' };
const PACKAGE_SOURCE = `export default {
  id: 'counter',
  setup: (ctx) =>
    ctx.tool.transform((tools) =>
      tools.add({
        name: 'count',
        description: 'Counts its calls.',
        input: { type: 'object' },
        async execute() {
          const calls = ((await ctx.storage.get('calls')) ?? 0) + 1;
          await ctx.storage.set('calls', calls);
          return { content: String(calls) };
        },
      }),
    ),
};
`;

/** An MCP server, its authorization server and an npm registry. */
async function serveRemote(request, response) {
  const url = new URL(request.url, REMOTE);
  const body = await text(request);
  const send = (status, json, headers) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(json));
  switch (`${request.method} ${url.pathname}`) {
    case 'POST /mcp': {
      if (request.headers.authorization !== 'Bearer stored-access') {
        return send(401, {}, { 'www-authenticate': `Bearer scope="issues", resource_metadata="${REMOTE}/meta"` });
      }
      const message = JSON.parse(body);
      return 'id' in message
        ? send(200, { jsonrpc: '2.0', id: message.id, result: answer(message, 'issues') })
        : send(202);
    }
    case 'GET /meta':
      return send(200, { resource: `${REMOTE}/mcp`, authorization_servers: [REMOTE] });
    case 'GET /.well-known/oauth-authorization-server':
      return send(200, {
        issuer: REMOTE,
        authorization_endpoint: `${REMOTE}/authorize`,
        token_endpoint: `${REMOTE}/token`,
        registration_endpoint: `${REMOTE}/register`,
        code_challenge_methods_supported: ['S256'],
      });
    case 'POST /register':
      return send(201, {
        client_id: 'stored-client',
        client_secret: 'stored-secret',
        token_endpoint_auth_method: 'client_secret_post',
      });
    case 'GET /authorize':
      return send(
        302,
        {},
        { location: `${url.searchParams.get('redirect_uri')}?code=c&state=${url.searchParams.get('state')}` },
      );
    case 'POST /token':
      return send(200, {
        token_type: 'bearer',
        access_token: 'stored-access',
        refresh_token: 'stored-refresh',
        expires_in: 2e9,
      });
    case 'GET /counter':
      return send(200, {
        'dist-tags': { latest: '1.0.0' },
        versions: { '1.0.0': { ...PACKAGE, dist: { tarball: `${REMOTE}/counter.tgz` } } },
      });
    case 'GET /counter.tgz':
      return response.end(execFileSync('tar', ['czC', `${HOME}/scratch`, 'package']));
    default:
      return send(url.pathname === '/mcp' ? 405 : 404, {});
  }
}

function write(name, content, mode) {
  const file = path.join(HOME, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`, { mode });
}

async function run(folder, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd: path.join(HOME, folder), env });
  return stdout.trim();
}

const HOST_ARGUMENTS = ['-XX:TieredStopAtLevel=1', '-jar', jar];
const command = (...args) => run('shop', 'java', ...HOST_ARGUMENTS, ...args);
const readToken = () => JSON.parse(fs.readFileSync(`${STATE}/token.json`, 'utf8')).token;

function request(method, route, body, headers) {
  const usual = {
    authorization: `Bearer ${readToken()}`,
    'content-type': 'application/json',
    accept: 'application/json',
  };
  return fetch(HOST + route, { method, body: JSON.stringify(body), headers: { ...usual, ...headers } });
}

const api = async (...args) => (await request(...args)).json();

async function startHost() {
  const host = spawn('java', [...HOST_ARGUMENTS, 'serve', '--on-demand'], { cwd: HOME, env, stdio: 'inherit' });
  while (!(await fetch(`${HOST}/health`).catch(() => {}))) await sleep(100);
  return host;
}

/** Only a host that is killed leaves its own record and those of its children. */
async function kill(host) {
  await sleep(3000);
  host.kill('SIGKILL');
  await once(host, 'exit');
}

async function awaitServers(query) {
  await api('GET', `/api/plugin?wait=true&${query}`);
  while ((await api('GET', `/api/mcp?${query}`)).data.some(({ status }) => status.status !== 'connected'))
    await sleep(100);
}

/** Every list of an endpoint, and the session in which they were given. */
async function lists(route) {
  const ask = (method, params, headers) =>
    request(
      'POST',
      route,
      { jsonrpc: '2.0', id: 1, method, params },
      { accept: 'application/json, text/event-stream', ...headers },
    );
  const session = (await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {} })).headers.get(
    'mcp-session-id',
  );
  const results = {};
  for (const method of ['tools/list', 'prompts/list', 'resources/list', 'resources/templates/list']) {
    results[method] = JSON.parse(
      (await (await ask(method, {}, { 'mcp-session-id': session })).text()).match(/\{.*/)[0],
    ).result;
  }
  return { session, results };
}

async function furnishHome() {
  write('bin/notes-server', LOCAL_SERVER, 0o755);
  fs.symlinkSync(fs.realpathSync('/usr/bin/java'), `${HOME}/bin/java`);
  write('scratch/package/package.json', PACKAGE);
  write('scratch/package/index.js', PACKAGE_SOURCE);
  write('scratch/diary/META-INF/services/dev.pluginhost.api.Plugin', 'Diary\n');
  await run(
    'scratch',
    'javac',
    '--release',
    '17',
    '-proc:none',
    '-cp',
    jar,
    '-d',
    'diary',
    fileURLToPath(new URL('Diary.java', import.meta.url)),
  );
  fs.mkdirSync(path.dirname(DIARY), { recursive: true });
  await run('scratch', 'jar', 'cf', DIARY, '-C', 'diary', '.');
  write('shop/opencode.json', {
    mcp: {
      notes: { type: 'local', command: ['notes-server'], environment: { NOTES_PASSWORD: 'correct-horse' } },
      tracker: { type: 'remote', url: `${REMOTE}/mcp`, headers: { 'X-Team': 'shop' } },
    },
  });
  write('lab/opencode.json', { plugin: ['counter@^1.0.0'] });
  for (const folder of ['downloads', 'blog', 'trusted'])
    write(`${folder}/opencode.json`, { mcp: { own: { type: 'local', command: ['own-server'], enabled: false } } });
  Object.values(AGENT_FILES)
    .flatMap(Object.entries)
    .forEach(([name, content]) => write(name, content));
}

async function logIn() {
  const login = spawn('java', [...HOST_ARGUMENTS, 'mcp', 'auth', 'tracker', '--no-browser'], {
    cwd: `${HOME}/shop`,
    env,
  });
  login.stdout.on('data', (output) =>
    String(output)
      .match(/http\S+\/authorize\S+/)
      ?.forEach((address) => fetch(address)),
  );
  await once(login, 'exit');
}

async function useHost() {
  const shop = `directory=${HOME}/shop`;
  const host = await startHost();
  while (!JSON.stringify(await api('GET', `/api/mcp?${shop}`)).includes('needs_auth')) await sleep(100);
  await logIn();
  await awaitServers(shop);
  await api('POST', `/api/tool/remember?${shop}`, { 'größe/1': { sizes: [1, 2.5, null] }, note: 'milk' });
  const { session, results } = await lists(`/mcp?${shop}`);
  await awaitServers(`directory=${HOME}/downloads&ambient=true`);
  await api('POST', `/api/tool/count?directory=${HOME}/lab`, {});
  await api('PUT', '/api/bridge/window', {
    protocol: 1,
    directory: `${HOME}/blog`,
    environment: env,
    defaults: {},
    servers: {},
  });
  await awaitServers('scope=window');
  await kill(host);
  return { session, lists: results };
}

/** Without setsid, as on macOS and Windows, a child's record has another form. */
async function useHostWithoutGroups() {
  fs.renameSync(`${STATE}/processes`, `${HOME}/scratch/processes`);
  execFileSync('mount', ['--bind', '/dev/null', '/usr/bin/setsid']);
  const host = await startHost();
  await awaitServers(`directory=${HOME}/downloads&ambient=true`);
  await kill(host);
  fs.cpSync(`${HOME}/scratch/processes`, `${STATE}/processes`, { recursive: true });
}

/** The JDK's words for a file's time, size and identity. */
async function stampOf(file) {
  write(
    'scratch/Stamp.java',
    `class Stamp { public static void main(String[] files) throws Exception {
    var it = java.nio.file.Files.readAttributes(java.nio.file.Path.of(files[0]), "*");
    System.out.println(it.get("lastModifiedTime") + " " + it.get("size") + " " + it.get("fileKey")); } }`,
  );
  return run('scratch', 'java', 'Stamp.java', file);
}

execFileSync('ip', ['link', 'set', 'lo', 'up']);
execFileSync('mount', ['-t', 'tmpfs', 'none', path.dirname(HOME)]);
createServer(serveRemote).listen(new URL(REMOTE).port, '127.0.0.1');
await furnishHome();

const observed = { agentFiles: AGENT_FILES, diaryStamp: await stampOf(DIARY) };
await run('scratch', 'java', '-cp', `${jar}:${DIARY}`, 'Diary$Program', 'embedded');
await command('trust', `${HOME}/trusted`);
observed.tokens = {
  admin: await command('token'),
  reader: await command('token', 'create', 'reader', '--tools', 'notes_*', '--days', '36500'),
  scraper: await command('token', 'create', 'scraper', '--metrics'),
};
await run('lab', 'java', ...HOST_ARGUMENTS, 'plugin', 'update', '--directory', `${HOME}/lab`);
Object.assign(observed, await useHost());
await useHostWithoutGroups();
for (const agent of Object.keys(AGENT_FILES)) await command('install', agent);

fs.rmSync(target, { recursive: true, force: true });
fs.cpSync(HOME, path.join(target, 'home'), {
  recursive: true,
  filter: (file) => !NOT_KEPT.test(path.relative(HOME, file)),
});
fs.writeFileSync(path.join(target, 'observed.json'), `${JSON.stringify(observed, null, 2)}\n`);
process.exit();
