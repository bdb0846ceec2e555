// What an installed agent pays: it runs the entry that `install` wrote, and speaks stdio.
import fs from 'node:fs';
import path from 'node:path';
import { Home, echoServer } from '../lib/home.mjs';
import { median, proportionalMb, timed, times } from '../lib/measure.mjs';
import { StdioAgent } from '../lib/stdio-agent.mjs';

const STARTS = 3;
/** About what an agent makes in a day, so there is no warm-up. */
const CALLS = 300;
const GUARD = `import { type Plugin, tool } from '@opencode-ai/plugin';
export const Guard: Plugin = async () => ({
  tool: { greet: tool({ description: 'Greets', args: { text: tool.schema.string() }, execute: async ({ text }) => text }) },
  'tool.execute.before': async ({ tool }) => { if (tool === 'bash') throw new Error('Not here'); } });`;

export const paths = () =>
  Home.with({ mcp: { server: echoServer() } }, async (home) => {
    /** @type {StdioAgent} */
    let agent;
    /** @param {string[]} command @param {string} tool */
    const firstAnswer = (command, tool) => timed(async () => (agent = await new StdioAgent(home.spawn(command)).connect()).call(tool));
    /** @param {string[]} command @param {string} tool */
    const coldStart = async (command, tool) => median(await times(STARTS, async () => (await home.endAll(), firstAnswer(command, tool))));
    const callTime = async (/** @type {string} */ tool) => median(await times(CALLS, () => timed(() => agent.call(tool))));
    const memory = (/** @type {boolean} */ ofServer) => proportionalMb(home.processes(ofServer));

    const spawn = { beside: 'a direct spawn', base: await coldStart(echoServer().command, 'echo') };
    const call = { beside: 'a direct call', base: await callTime('echo') };
    const server = { beside: 'one Node server', base: memory(true) };

    await home.run('install', 'cursor').exited;
    const { command, args } = JSON.parse(fs.readFileSync(path.join(home.folder, '.cursor/mcp.json'), 'utf8')).mcpServers['plugin-host'];
    const attach = [command, ...args];
    await firstAnswer(attach, 'server_echo');
    await home.settle();
    const first = await coldStart(attach, 'server_echo');
    const attached = await callTime('server_echo');
    const alone = memory(false);
    const further = median(await times(STARTS, () => firstAnswer(attach, 'server_echo')));
    const each = (memory(false) - alone) / STARTS;

    await home.endAll();
    home.write('plugins/guard.ts', GUARD);
    await firstAnswer(attach, 'greet');
    await home.settle();
    return [
      { name: 'First agent, to its first answer, ms', value: first, ...spawn },
      { name: 'A further agent, ms', value: further, ...spawn },
      { name: 'A call, ms', value: attached, ...call },
      { name: 'Host and one agent, MB', value: alone, ...server },
      { name: 'A further agent, MB', value: each, ...server },
      { name: 'First agent, with a TypeScript plugin, ms', value: await coldStart(attach, 'greet'), ...spawn },
      { name: 'A call through a before-hook, ms', value: await callTime('server_echo'), ...call },
    ];
  });
