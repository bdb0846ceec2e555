// The plugin that the Java class Rehearsal starts: it does what most plugins do while they load.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tool } from './supplied/v1/tool.js';

export default async () => {
  const file = join(homedir(), fileURLToPath(import.meta.url));
  const facts = [existsSync(file), createHash('sha256').update(file).digest('hex'), new Date().toLocaleString('en-US')];
  await new Promise((resolve) => setTimeout(resolve));
  const args = { text: tool.schema.string().regex(/^\w+$/).optional().describe('Any word') };
  return {
    tool: { sample: tool({ description: facts.join(), args, execute: async () => '' }) },
    'tool.execute.before': async (/** @type {{tool: string}} */ input) => {
      if (input.tool === 'bash') throw new Error('Not allowed');
    },
  };
};
