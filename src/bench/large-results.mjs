#!/usr/bin/env node
// large-results.mjs   What a 4 MB result costs in a JavaScript after-hook: itself, and the project's other calls.
import { Home, echoServer } from './lib/home.mjs';
import { heading, median, row } from './lib/measure.mjs';

const WARM_UPS = 2;
const RUNS = 5;
const TEXT = 'A line of a log, with "quotes" and an é in it.\n'.repeat(86_000);

const CASES = { ignores: 'Ignores the result', reads: 'Reads its text', edits: 'Edits its text' };
const HOOK = `export default () => ({ 'tool.execute.after'({ tool }, output) {
  if (tool === 'reads_echo' && output.output.includes('password')) throw new Error('a secret');
  if (tool === 'edits_echo') output.output = output.output.replace('line', 'LINE');
} });`;

await Home.with({ mcp: Object.fromEntries([...Object.keys(CASES), 'other'].map((name) => [name, echoServer(1, name)])) }, async (home) => {
  home.write('plugins/hook.js', HOOK);
  const agent = await (await home.serve()).agent();

  /** How long the large call took, and the slowest of the small ones meanwhile. @param {string} tool */
  async function measure(tool) {
    const began = performance.now();
    let whole = 0;
    let other = 0;
    const large = agent.call(tool, TEXT).finally(() => (whole = performance.now() - began));
    while (!whole) {
      const start = performance.now();
      await agent.call('other_echo');
      other = Math.max(other, performance.now() - start);
    }
    if ((await large)?.length !== TEXT.length) throw new Error('A call failed');
    return { whole, other };
  }

  heading('The hook', 'The call', 'Longest wait of another call');
  for (const [server, title] of Object.entries(CASES)) {
    const runs = [];
    for (let i = 0; i < WARM_UPS + RUNS; i++) runs.push(await measure(`${server}_echo`));
    const warm = runs.slice(WARM_UPS);
    row(title, `${median(warm.map((run) => run.whole)).toFixed(0)} ms`, `${median(warm.map((run) => run.other)).toFixed(0)} ms`);
  }
});
