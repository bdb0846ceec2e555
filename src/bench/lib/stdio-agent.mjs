// An agent on a child's standard input and output, which makes one request at a time.
import readline from 'node:readline';
import { GREETING } from './agent.mjs';

export class StdioAgent {
  #input;
  #lastId = 0;
  /** @type {(message: any) => void} */
  #onAnswer = () => {};

  /** @param {import('node:child_process').ChildProcessWithoutNullStreams} child */
  constructor(child) {
    this.#input = child.stdin;
    child.on('exit', () => this.#onAnswer({ error: { message: 'The server ended' } }));
    readline.createInterface({ input: child.stdout }).on('line', (line) => {
      const message = JSON.parse(line);
      if (message.id === this.#lastId) this.#onAnswer(message);
    });
  }

  async connect() {
    await this.#request('initialize', GREETING);
    this.#input.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
    await this.#request('tools/list', {});
    return this;
  }

  /** @param {string} name */
  async call(name) {
    const { content } = await this.#request('tools/call', { name, arguments: { text: 'hi' } });
    if (content[0].text !== 'hi') throw new Error(content[0].text);
  }

  /** @param {string} method @param {object} params @returns {Promise<any>} */
  #request(method, params) {
    return new Promise((resolve, reject) => {
      this.#onAnswer = ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result));
      this.#input.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++this.#lastId, method, params })}\n`);
    });
  }
}
