const { createHash } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');

/** Sends each frame back unmasked. The frames here are short, and each is sent after the last one's echo. */
async function echoFrames(socket) {
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    pending = Buffer.concat([pending, chunk]);
    const length = pending[1] & 0x7f;
    if (pending.length < 6 + length) continue;
    const payload = pending.subarray(6).map((byte, i) => byte ^ pending[2 + (i % 4)]);
    socket[pending[0] === 0x88 ? 'end' : 'write'](Buffer.from([pending[0], length, ...payload]));
    pending = Buffer.alloc(0);
  }
}

/** What the server sends unasked. */
const SCRIPTED = {
  '/broken': [Buffer.from([0x81, 2]), Buffer.from('hi')],
  // A message in two parts, which split a character and have a ping between them.
  '/long': [Buffer.from([0x01, 1, 0xc3, 0x89, 0, 0x80, 126, 1, 1, 0xab]), Buffer.alloc(256, '.')],
};

const server = http.createServer().on('upgrade', (request, socket) => {
  const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash('sha1').update(key).digest('base64');
  const fields = [
    'Upgrade: websocket',
    'Connection: Upgrade',
    `Sec-WebSocket-Accept: ${accept}`,
    'Sec-WebSocket-Protocol: b',
  ];
  const head = Buffer.from(['HTTP/1.1 101 Switching Protocols', ...fields, '\r\n'].join('\r\n'));
  socket.write(Buffer.concat([head, ...(SCRIPTED[request.url] ?? [])]));
  if (request.url === '/broken') socket.end();
  else if (request.url === '/long') socket.on('data', (chunk) => server.emit('bytes', chunk, socket));
  else echoFrames(socket);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`, ['a', 'b']);
client.binaryType = 'arraybuffer';
await once(client, 'open');
client.send('tëxt');
console.log(client.protocol, (await once(client, 'message'))[0].data);
client.send(Uint8Array.of(1, 2));
console.log(new Uint8Array((await once(client, 'message'))[0].data));
client.close(4000, 'done');
const [{ code, reason, wasClean }] = await once(client, 'close');
console.log(code, reason, wasClean, client.readyState === WebSocket.CLOSED);

// A connection that breaks just as a message arrives.
const endings = new Set();
for (let round = 0; round < 20; round++) {
  const broken = new WebSocket(`ws://127.0.0.1:${server.address().port}/broken`, 'b');
  const closed = await new Promise((resolve) => (broken.onclose = resolve));
  endings.add(`${closed.code} ${closed.wasClean}`);
}
console.log(...endings);

const long = new WebSocket(`ws://127.0.0.1:${server.address().port}/long`, 'b');
const PONG_BYTES = 6;
const sent = new Promise((resolve) => {
  let bytes = Buffer.alloc(0);
  server.on('bytes', (chunk, socket) => {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length < PONG_BYTES + 14 + 70001) return;
    socket.end(Buffer.from([0x88, 0]));
    server.removeAllListeners('bytes');
    resolve(bytes);
  });
});
const [{ data }] = await once(long, 'message');
long.send('x'.repeat(70001));
const [bytes, [closed]] = await Promise.all([sent, once(long, 'close')]);
const frame = bytes.subarray(PONG_BYTES);
console.log(data[0], data.length, bytes[0] === 0x8a, frame.readBigUInt64BE(2), frame.at(-1) ^ frame[10], closed.code);
server.close();
