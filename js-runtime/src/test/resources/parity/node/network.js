const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const show = (...values) => console.log(JSON.stringify(values));

const echo = net.createServer((socket) => socket.pipe(socket)).listen(0, '127.0.0.1');
await once(echo, 'listening');
const target = { host: '127.0.0.1', port: echo.address().port };
show((await text(net.connect(target).end('é'.repeat(100_000)))).length);
show((await once(net.createServer().listen(target), 'error'))[0].code);
await once(echo.close(), 'close');
show((await once(net.connect(target), 'error'))[0].code);
show(['1.2.3.4', '::1', '1.2.3', '1.2.3.4.', '01.2.3.4'].map(net.isIP));

const server = http.createServer(async (request, response) => {
  if (request.url === '/silent') return;
  if (request.url === '/cut') {
    response.write('partial', () => request.socket.destroy());
    return;
  }
  const body = await text(request);
  response.setHeader('Set-Cookie', ['a=1', 'b=2']);
  response.writeHead(201, { 'X-Method': request.method });
  response.write(`${request.url} ${request.headers['x-test']} `);
  response.end(body);
});
server.on('upgrade', (_, socket) =>
  socket.end('HTTP/1.1 101 Switching Protocols\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\nraw'),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
const base = `http://127.0.0.1:${port}`;

const post = http.request(`${base}/p?q`, { method: 'POST', headers: { 'X-Test': 'yes' } });
post.write('chunked ');
const [answer] = await once(post.end('bödy'), 'response');
show(
  answer.statusCode,
  answer.statusMessage,
  answer.headers['x-method'],
  answer.headers['set-cookie'],
  await text(answer),
);
show(await text((await once(http.request(base, { method: 'HEAD' }).end(), 'response'))[0]));
show(await text((await once(http.get(`${base}/cut`), 'response'))[0]).catch((error) => error.code));

const silent = http.get(`${base}/silent`, { timeout: 20 }).on('timeout', () => silent.destroy(new Error('too slow')));
show((await once(silent, 'error'))[0].message);
const [, upgraded, head] = await once(http.get(base, { headers: { Connection: 'upgrade', Upgrade: 'x' } }), 'upgrade');
show(head + (await text(upgraded)));

const raw = async (request) => (await text(net.connect(port, '127.0.0.1').end(request))).split('\r\n')[0];
show(
  await raw('nonsense\r\n\r\n'),
  await raw('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n'),
);
try {
  new http.OutgoingMessage().setHeader('X', 'a\r\nInjected: yes');
} catch ({ code }) {
  show(code);
}
server.closeAllConnections();
await once(server.close(), 'close');
show((await once(http.get(base, { agent: false }), 'error'))[0].code);
