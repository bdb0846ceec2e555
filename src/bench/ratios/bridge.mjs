// A conversation in real OpenCode with a scripted model, with the bridge and without.
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { Home, echoServer, inRepository } from '../lib/home.mjs';
import { median } from '../lib/measure.mjs';

const CALLS = 20;
const OPENCODE = inRepository('src/bench/node_modules/opencode-linux-x64/bin/opencode');
const CONFIG = {
  model: 'script/m',
  share: 'disabled',
  snapshot: false,
  enabled_providers: ['script'],
  provider: { script: { npm: '@ai-sdk/openai-compatible', options: { baseURL: '{env:MODEL_URL}', apiKey: 'none' }, models: { m: { tool_call: true } } } },
  mcp: { server: { type: 'local', ...echoServer() } },
};

/** When the model got each of its turns, in milliseconds from OpenCode's launch. @param {Home} home */
async function converse(home) {
  /** @type {number[]} */
  const turns = [];
  let answers = 0;
  const model = http.createServer(async (request, response) => {
    const { messages } = /** @type {{messages: {role: string, content: string}[]}} */ (await json(request));
    turns.push(performance.now() - launch);
    answers = messages.filter(({ role, content }) => role === 'tool' && content === 'hi').length;
    const call = { index: 0, id: `call${turns.length}`, type: 'function', function: { name: 'server_echo', arguments: `{"text":"hi","turn":${turns.length}}` } };
    const choice = turns.length > CALLS ? { delta: { content: 'Done' }, finish_reason: 'stop' } : { delta: { tool_calls: [call] }, finish_reason: 'tool_calls' };
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  home.env.MODEL_URL = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (model.address()).port}`;
  const launch = performance.now();
  const openCode = home.spawn([OPENCODE, 'run', '--title', 'bench', 'go']);
  openCode.stdin.end();
  openCode.stdout.resume();
  await once(openCode, 'exit');
  model.close().closeAllConnections();
  if (answers !== CALLS) throw new Error(`OpenCode got ${answers} of ${CALLS} answers`);
  return { firstAnswer: turns[1], turn: median(turns.slice(1).map((time, i) => time - turns[i])) };
}

export const bridge = () =>
  Home.with(CONFIG, async (home) => {
    for (const feature of ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD']) home.env[`OPENCODE_DISABLE_${feature}`] = '1';
    // Or OpenCode would try to install its plugin package beside the config.
    home.write('node_modules/.keep', '');
    home.write('package-lock.json', JSON.stringify({ packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } }));
    await converse(home);
    const alone = await converse(home);

    await home.run('install', 'opencode').exited;
    await converse(home);
    await home.settle();
    const warm = await converse(home);
    await home.endAll();
    const cold = await converse(home);
    const beside = 'OpenCode alone';
    return [
      { name: 'To the first answer, starting the host, ms', value: cold.firstAnswer, beside, base: alone.firstAnswer },
      { name: 'To the first answer, with the host running, ms', value: warm.firstAnswer, beside, base: alone.firstAnswer },
      { name: 'A turn with one call, ms', value: cold.turn, beside, base: alone.turn },
    ];
  });
