// Relays one agent's lines to whichever host is running now. It reads none of them unless a host is
// lost, and sends again only what has certainly not been acted on.
import { setTimeout as sleep } from 'node:timers/promises';
import { findHost, findOrStartHost } from './host.mjs';
import { NotSent } from './http.mjs';
import { Lines } from './lines.mjs';
import { Link } from './link.mjs';
import { crypto } from './node.mjs';
import { mayHaveRun, messageIn, notRun, unreadable } from './unanswered.mjs';

const MAX_LINE_MB = 128;
/** Past this, nothing more is read from either side, and the host's own limit applies. */
const MAX_UNREAD_BYTES = 32 << 20;
const MAX_NUMBER = 2 ** 31 - 1;
const PATIENCE = 60_000;
const LOOK_FOR_HOST = 500;
/** A script that pipes its requests in closes the input before the answers are there. */
const LAST_ANSWERS = 15_000;
const GOODBYE_WITHIN = 2_000;

/** @param {Buffer} line @param {string} method */
const isCallOf = (line, method) => line.includes(method.split('/')[0]) && messageIn(line)?.method === method;
/** @param {Buffer} line */
const isSubscription = (line) => isCallOf(line, 'subscriptions/listen');

export class Attachment {
  #program;
  #visitor;
  /** @type {Link | undefined} */
  #link;
  /** @type {Promise<void> | undefined} */
  #linking;
  /** @type {Map<number, Buffer>} */
  #unsent = new Map();
  /** Sent over the present link, and not settled. @type {Map<number, Buffer>} */
  #open = new Map();
  #lastNumber = 0;
  /** @type {Buffer | undefined} */
  #greeting;
  #inputEnded = false;
  #ended = false;

  /** @param {import('./host.mjs').Program} program @param {string} directory @param {string} agent */
  constructor(program, directory, agent) {
    this.#program = program;
    this.#visitor = { directory, agent, session: crypto.randomUUID(), resumed: false };
  }

  /** Starts a host if none runs. */
  async connect() {
    for (const deadline = Date.now() + PATIENCE; ; await sleep(100)) {
      try {
        return await this.#linkTo(await findOrStartHost(this.#program, deadline));
      } catch (error) {
        const hostEnded = error instanceof NotSent || /** @type {NodeJS.ErrnoException} */ (error).code === 'ECONNRESET';
        if (!hostEnded) throw error;
      }
    }
  }

  /** Serves standard input and output, and ends the process with them. */
  serve() {
    const lines = new Lines(
      MAX_LINE_MB << 20,
      (line) => this.#unsent.set((this.#lastNumber = (this.#lastNumber % MAX_NUMBER) + 1), line),
      (head, tail) => this.#write(unreadable(head, tail, `it is larger than the limit of ${MAX_LINE_MB} MB`)),
    );
    // After the other events of this turn, one of which may be the host's end.
    const deliverSoon = () => setImmediate(() => this.#deliver());
    process.stdin.on('data', (chunk) => {
      lines.feed(chunk);
      deliverSoon();
    });
    process.stdin.on('error', () => this.end());
    process.stdin.on('end', () => {
      lines.endLine();
      this.#inputEnded = true;
      setTimeout(() => this.end(), LAST_ANSWERS);
      deliverSoon();
    });
    process.stdout.on('error', () => process.exit()).on('drain', () => this.#review());
  }

  /** The host then cancels the agent's calls, and ends the processes that it had to itself. */
  end() {
    if (this.#ended) return;
    this.#ended = true;
    this.#link?.close();
    this.#giveUp(this.#open, mayHaveRun, 'attach was ended before the answer came');
    this.#giveUp(this.#unsent, notRun, 'attach was ended');
    setTimeout(() => process.exit(), GOODBYE_WITHIN);
    process.stdout.write('', () => process.exit());
  }

  #deliver() {
    if (this.#link) {
      for (const [number, line] of this.#unsent) {
        this.#open.set(number, line);
        this.#link.send(number, line);
      }
      this.#unsent.clear();
    } else if (this.#unsent.size && !this.#ended) {
      this.#relink(() => this.connect().catch((error) => this.#giveUp(this.#unsent, notRun, `plugin-host cannot be reached: ${error.message}`)));
    }
    this.#review();
  }

  /** One attempt at a time. @param {() => Promise<unknown>} attempt */
  #relink(attempt) {
    this.#linking ??= attempt().then(() => {
      this.#linking = undefined;
      if (this.#link || ![...this.#unsent.values()].every(isSubscription)) this.#deliver();
      else this.#review();
    });
  }

  /** @param {import('./http.mjs').Host} host */
  async #linkTo(host) {
    this.#link = await Link.open(host, { ...this.#visitor, resumed: this.#lastNumber > 0 }, {
      onFrame: (number, payload) => this.#onFrame(number, payload),
      onDrain: () => this.#review(),
      onClose: () => this.#onLost(),
    });
    if (this.#greeting) this.#link.send(0, this.#greeting);
  }

  /** @param {number} number @param {Buffer} payload */
  #onFrame(number, payload) {
    const line = this.#open.get(Math.abs(number));
    if (number < 0 && !payload.length) return this.#onLost(-number);
    this.#open.delete(Math.abs(number));
    this.#write(line && number < 0 ? notRun(line, payload.toString()) : payload);
    if (line && !this.#greeting && isCallOf(line, 'initialize')) this.#greeting = line;
    this.#review();
  }

  /** @param {number} [firstRefused] a host that is ending has acted on neither this line nor any later one */
  #onLost(firstRefused) {
    this.#link?.close();
    this.#link = undefined;
    const lines = [...this.#open];
    const refused = firstRefused ? lines.splice(lines.findIndex(([number]) => number === firstRefused)) : [];
    const wanted = refused.length > 0 || this.#unsent.size > 0;
    this.#unsent = new Map([...lines.filter(([, line]) => isSubscription(line)), ...refused, ...this.#unsent]);
    this.#giveUp(new Map(lines), mayHaveRun, 'plugin-host ended or hung up before it answered');
    this.#open.clear();
    if (wanted) this.#deliver();
    else this.#review();
    void this.#watchForHost();
  }

  /** For the next host's notices. It starts none, so that `stop` has its effect. */
  async #watchForHost() {
    const join = async () => {
      const host = await findHost();
      if (host) await this.#linkTo(host);
    };
    while (!this.#link && !this.#ended) {
      await sleep(LOOK_FOR_HOST);
      // The next request says what is wrong.
      if (!this.#link) this.#relink(() => join().catch(() => {}));
    }
  }

  /** A subscription has no answer, and waits for the next host. @param {Map<number, Buffer>} lines @param {typeof notRun} explain @param {string} reason */
  #giveUp(lines, explain, reason) {
    for (const [number, line] of lines) {
      if (isSubscription(line)) continue;
      lines.delete(number);
      this.#write(explain(line, reason));
    }
  }

  /** @param {Buffer | string} line */
  #write(line) {
    if (line.length) process.stdout.write(line);
  }

  /** Reads no faster than both sides take, and ends once a finished input has its answers. */
  #review() {
    const agentIsBehind = process.stdout.writableLength > MAX_UNREAD_BYTES;
    if (this.#link) this.#link.paused = agentIsBehind;
    const wait = agentIsBehind || Boolean(this.#link ? this.#link.isFull : this.#linking);
    if (wait !== process.stdin.isPaused()) process.stdin[wait ? 'pause' : 'resume']();
    if (this.#inputEnded && [...this.#open.values(), ...this.#unsent.values()].every(isSubscription)) this.end();
  }
}
