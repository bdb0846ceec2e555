// Cuts an agent's input into lines, and holds no more than a limit.

const NEWLINE = 10;
const END_BYTES = 4096;

export class Lines {
  #limit;
  #onLine;
  #onOverlong;
  /** @type {Buffer[]} */
  #pieces = [];
  #length = 0;
  /** The start of a line that has passed the limit. Of its rest, only the end is kept. @type {string | undefined} */
  #head;

  /** @param {number} limit @param {(line: Buffer) => void} onLine @param {(head: string, tail: string) => void} onOverlong */
  constructor(limit, onLine, onOverlong) {
    this.#limit = limit;
    this.#onLine = onLine;
    this.#onOverlong = onOverlong;
  }

  /** @param {Buffer} chunk */
  feed(chunk) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      this.#append(chunk.subarray(start, end));
      this.endLine();
    }
    if (start < chunk.length) this.#append(chunk.subarray(start));
  }

  /** Also for the end of the input, whose last line may have no ending. */
  endLine() {
    const line = this.#pieces.length === 1 ? this.#pieces[0] : Buffer.concat(this.#pieces);
    const head = this.#head;
    this.#pieces = [];
    this.#length = 0;
    this.#head = undefined;
    if (head !== undefined) this.#onOverlong(head, line.toString());
    else if (line.length) this.#onLine(line);
  }

  /** @param {Buffer} piece */
  #append(piece) {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= this.#limit) return;
    this.#head ??= Buffer.concat(this.#pieces, END_BYTES).toString();
    this.#pieces = [Buffer.concat(this.#pieces.slice(-2)).subarray(-END_BYTES)];
  }
}
