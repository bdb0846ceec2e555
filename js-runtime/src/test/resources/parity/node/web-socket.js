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

const server = http.createServer().on('upgrade', (request, socket) => {
  const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash('sha1').update(key).digest('base64');
  const fields = [
    'Upgrade: websocket',
    'Connection: Upgrade',
    `Sec-WebSocket-Accept: ${accept}`,
    'Sec-WebSocket-Protocol: b',
  ];
  socket.write(['HTTP/1.1 101 Switching Protocols', ...fields, '\r\n'].join('\r\n'));
  echoFrames(socket);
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
server.close();
