// The installed program, with `attach` on Node, which starts sooner and takes less memory than a JVM.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Attachment } from './attachment.mjs';
import { javaOf, readJson } from './host.mjs';
import { util } from './node.mjs';

/** Many agents end a server by a signal. */
const SIGNALS = /** @type {const} */ (['SIGTERM', 'SIGINT', 'SIGHUP']);

const folder = fileURLToPath(new URL('..', import.meta.url));
const program = { java: readJson(path.join(folder, 'installed.json'))?.java, argumentFile: path.join(folder, 'launch.args') };
const words = process.argv.slice(2);

async function attach() {
  const { values } = util.parseArgs({ args: words.slice(1), options: { directory: { type: 'string' }, agent: { type: 'string' } } });
  const { directory = '', agent = 'other' } = values;
  // An editor with no folder open passes its placeholder on as it is.
  const attachment = new Attachment(program, path.resolve(directory.startsWith('${') ? '' : directory), agent);
  await attachment.connect();
  for (const signal of SIGNALS) process.on(signal, () => attachment.end());
  attachment.serve();
}

function runInJava() {
  const java = spawn(javaOf(program), [`@${program.argumentFile}`, ...words], { stdio: 'inherit', windowsHide: true });
  for (const signal of SIGNALS) process.on(signal, () => java.kill(signal));
  java.on('exit', (code) => process.exit(code ?? 1));
  java.on('error', (error) => {
    console.error(`plugin-host: ${program.java} did not start (${error.message}). Run "plugin-host install" again.`);
    process.exit(1);
  });
}

// Java's `attach` also speaks to an older host, runs its own where none can be shared, and otherwise
// says what is wrong. None of the input has been read when this one fails.
if (words[0] === 'attach') await attach().catch(runInJava);
else runInJava();
