// An MCP client on bare sockets. `node:http` takes longer over a call than a fast gateway does, and
// would be what is measured. This reads only as much of HTTP as loopback and small answers need.
import { once } from 'node:events';
import net from 'node:net';
import { GREETING } from './agent.mjs';

/** One connection, with one request at a time. */
class Connection {
  #socket;
  #received = '';
  /** @type {{resolve(response: string): void, reject(error: Error): void} | undefined} */
  #waiting;
  closed = false;

  /** @param {number} port */
  constructor(port) {
    this.#socket = net.connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
    this.#socket.on('error', () => {}).on('data', (text) => this.#take(String(text)));
    this.#socket.on('close', () => {
      this.closed = true;
      this.#waiting?.reject(new Error('The gateway hung up'));
    });
  }

  /** @param {string} request @returns {Promise<string>} the response, with its head */
  exchange(request) {
    this.#socket.write(request);
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  /** @param {string} text */
  #take(text) {
    const response = (this.#received += text);
    const body = response.indexOf('\r\n\r\n') + 4;
    const length = /content-length: (\d+)/i.exec(response);
    if (body < 4 || !(length ? response.length >= body + Number(length[1]) : response.endsWith('\r\n0\r\n\r\n'))) return;
    this.#received = '';
    this.#waiting?.resolve(response);
  }
}

export class LoadClient {
  #port;
  #path = '/mcp';
  #headers = 'Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n';
  /** @type {Connection[]} */
  #idle = [];
  #lastId = 0;
  /** With the older SSE transport, who waits for which answer on the stream. @type {Map<number, (answer: string) => void> | undefined} */
  #onStream;

  /** @param {number} port */
  constructor(port) {
    this.#port = port;
  }

  /** @param {number} port @param {boolean} sse */
  static async connect(port, sse) {
    const client = new LoadClient(port);
    if (sse) await client.#openStream();
    const session = /mcp-session-id: .*\r\n/i.exec(await client.#request('initialize', JSON.stringify(GREETING)));
    client.#headers += session?.[0] ?? '';
    await client.#post('{"jsonrpc":"2.0","method":"notifications/initialized"}');
    return client;
  }

  /** The text that the tool gives, or nothing if it fails. @param {string} name @param {string} text */
  async call(name, text = 'hi') {
    const answer = await this.#request('tools/call', `{"name":"${name}","arguments":{"text":"${text}"}}`);
    return answer.includes('"isError":true') ? undefined : /"text":"(\w+)"/.exec(answer)?.[1];
  }

  /** @param {string} method @param {string} params as JSON @returns {Promise<string>} */
  async #request(method, params) {
    const id = ++this.#lastId;
    const streamed = this.#onStream && new Promise((resolve) => this.#onStream?.set(id, resolve));
    const response = await this.#post(`{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`);
    return streamed ?? response;
  }

  /** @param {string} body */
  async #post(body) {
    let connection = this.#idle.pop();
    if (!connection || connection.closed) connection = new Connection(this.#port);
    const response = await connection.exchange(`POST ${this.#path} HTTP/1.1\r\n${this.#common()}Content-Length: ${body.length}\r\n\r\n${body}`);
    this.#idle.push(connection);
    if (!response.startsWith('HTTP/1.1 2')) throw new Error(response);
    return response;
  }

  #common() {
    return `Host: 127.0.0.1:${this.#port}\r\n${this.#headers}`;
  }

  async #openStream() {
    const waiting = (this.#onStream = new Map());
    const stream = net.connect(this.#port, '127.0.0.1').setEncoding('latin1');
    stream.write(`GET /mcp HTTP/1.1\r\n${this.#common()}\r\n`);
    let rest = '';
    stream.on('data', (text) => {
      const events = (rest + text).split('\n\n');
      rest = String(events.pop());
      for (const event of events) {
        const id = Number(/"id":(\d+)/.exec(event)?.[1]);
        if (event.includes('event: endpoint')) stream.emit('endpoint', /data: (\S+)/.exec(event)?.[1]);
        waiting.get(id)?.(event);
        waiting.delete(id);
      }
    });
    stream.on('end', () => stream.destroy(new Error('The gateway hung up')));
    [this.#path] = await once(stream, 'endpoint');
    stream.on('error', () => {});
  }
}
