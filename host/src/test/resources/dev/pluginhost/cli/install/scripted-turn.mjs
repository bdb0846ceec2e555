// node scripted-turn.mjs VENDOR STEPS COMMAND...
// Plays a model for one turn of an agent, and prints the agent's requests as a JSON array of texts.
// A step is {tool, args, killPidIn}. In the command and the environment, MODEL_URL stands for this server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

/** @typedef {{ tool: string, args: object, killPidIn?: string }} Step */
/** @typedef {{ route: RegExp, answer: (id: string, step?: Step) => object[] }} Vendor */

/** @type {Record<string, Vendor>} */
const VENDORS = {
  anthropic: {
    route: /^\/v1\/messages(\?|$)/,
    answer(id, step) {
      const usage = { input_tokens: 10, output_tokens: 10 };
      const block = step ? { type: 'tool_use', id, name: step.tool, input: {} } : { type: 'text', text: '' };
      const delta = step
        ? { type: 'input_json_delta', partial_json: JSON.stringify(step.args) }
        : { type: 'text_delta', text: 'Finished.' };
      return [
        { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'test', content: [], usage } },
        { type: 'content_block_start', index: 0, content_block: block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ];
    },
  },
  openai: {
    route: /\/responses$/,
    answer(id, step) {
      // Codex's models reach every tool from a script. Without the first line, a slow one is left running.
      const input = `// @exec: {"yield_time_ms": 60000}\ntext(await tools.${step?.tool}(${JSON.stringify(step?.args)}))`;
      const item = step
        ? { type: 'custom_tool_call', name: 'exec', call_id: id, input }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Finished.' }] };
      return [
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response: { id } },
      ];
    },
  },
  google: {
    route: /:streamGenerateContent/,
    answer(id, step) {
      const part = step ? { functionCall: { id, name: step.tool, args: step.args } } : { text: 'Finished.' };
      return [{ candidates: [{ finishReason: 'STOP', content: { role: 'model', parts: [part] } }] }];
    },
  },
};

/**
 * Kills the server that a ledger says was started last, and waits until the host has reaped it.
 * @param {string} ledger
 */
async function killServer(ledger) {
  const pid = Number([...readFileSync(ledger, 'utf8').matchAll(/^start (\d+)/gm)].at(-1)?.[1]);
  process.kill(pid, 'SIGKILL');
  try {
    while (process.kill(pid, 0)) await setTimeout(20);
  } catch {
    // It is gone.
  }
}

const [vendorName, script, ...command] = process.argv.slice(2);
const vendor = VENDORS[vendorName];
/** @type {Step[]} */
const steps = JSON.parse(script);
/** @type {string[]} */
const requests = [];

const model = createServer(async (request, response) => {
  const body = await text(request);
  // An agent also asks for titles and the like, and offers no tools then.
  if (!vendor.route.test(request.url ?? '') || /"tools":\[\]/.test(body)) {
    response.writeHead(404).end('{}');
    return;
  }
  const step = steps.at(requests.length);
  requests.push(body);
  if (step?.killPidIn) await killServer(step.killPidIn);
  response.setHeader('Content-Type', 'text/event-stream');
  for (const event of vendor.answer(`step${requests.length}`, step)) {
    response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
});
await once(model.listen(0, '127.0.0.1'), 'listening');

const { port } = /** @type {import('node:net').AddressInfo} */ (model.address());
const withUrl = (value = '') => value.replaceAll('MODEL_URL', `http://127.0.0.1:${port}`);
const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, withUrl(value)]));
const agent = spawn(command[0], command.slice(1).map(withUrl), { env, stdio: ['ignore', 2, 2], timeout: 110_000 });
const [code] = await once(agent, 'exit');
process.stdout.write(JSON.stringify(requests), () => process.exit(code ?? 1));
