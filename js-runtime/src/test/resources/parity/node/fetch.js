const { once } = require('node:events');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const zlib = require('node:zlib');

const show = (...values) => console.log(JSON.stringify(values));

async function handle(request, response) {
  const url = new URL(request.url, 'http://host');
  const body = await buffer(request);
  if (url.pathname === '/redirect')
    response.writeHead(url.searchParams.get('status'), { location: url.searchParams.get('to') }).end();
  else if (url.pathname === '/gzip')
    response.writeHead(404, { 'content-encoding': 'gzip' }).end(zlib.gzipSync('packed'));
  else if (url.pathname === '/endless') response.write('first');
  else if (url.pathname === '/mirror') response.setHeader('content-type', request.headers['content-type']).end(body);
  else
    response.end(
      JSON.stringify([request.method, request.headers.authorization, request.headers['content-type'], String(body)]),
    );
}
const servers = [http.createServer(handle), http.createServer(handle)];
await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
const [base, other] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);

const post = { method: 'post', body: 'é', headers: { Authorization: 'secret' } };
for (const query of ['status=307&to=/', 'status=302&to=/', `status=308&to=${other}`]) {
  const response = await fetch(`${base}/redirect?${query}`, post);
  show(
    response.redirected,
    await response.json(),
    response.bodyUsed,
    await response.text().catch((error) => error.name),
  );
}
show((await fetch(`${base}/redirect?status=301&to=/`, { redirect: 'manual' })).headers.get('Location'));
const packed = await fetch(new URL('/gzip?a=[|]%', base));
show(packed.ok, packed.status, packed.statusText, await packed.clone().text(), (await packed.arrayBuffer()).byteLength);
show(await (await fetch(new Request(base, { method: 'PUT', body: new URLSearchParams({ a: 'b c' }) }))).json());

const form = new FormData();
form.append('näme', 'välue');
form.append('file', new Blob(['a\r\nb'], { type: 'text/csv' }), 'a.csv');
const mirrored = await (await fetch(`${base}/mirror`, { method: 'POST', body: form })).formData();
show(mirrored.get('näme'), mirrored.get('file').name, mirrored.get('file').type, await mirrored.get('file').text());

const controller = new AbortController();
const reader = (await fetch(`${base}/endless`, { signal: controller.signal })).body.getReader();
show(new TextDecoder().decode((await reader.read()).value));
setImmediate(() => controller.abort());
show(
  await reader.read().catch((error) => error.name),
  await fetch(base, { signal: controller.signal }).catch((error) => error.name),
);

const headers = new Headers([
  ['B', ' 1 '],
  ['a', '2'],
  ['b', '3'],
]);
show([...headers], await Response.json({ a: 1 }).text(), await (await fetch('data:text/plain;base64,aGk=')).text());
for (const server of servers) {
  server.closeAllConnections();
  await once(server.close(), 'close');
}
const spare = http.createServer();
await once(spare.listen(0, '127.0.0.1'), 'listening');
const { port } = spare.address();
await once(spare.close(), 'close');
show(await fetch(`http://127.0.0.1:${port}`).catch((error) => [error.name, error.message, error.cause.code]));

const REPLIES = {
  '/chunked-204': 'HTTP/1.1 204 Nothing Here\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n',
  '/empty-gzip': 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Encoding: gzip\r\nContent-Length: 0\r\n\r\n',
  '/interim': 'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\nto the end',
  '/cut': 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf',
  '/dropped': '',
};
const received = [];
const raw = require('node:net').createServer((socket) =>
  socket.once('data', (request) => {
    received.push(String(request).split(' ')[1]);
    socket.end(REPLIES[received.at(-1)]);
  }),
);
await once(raw.listen(0, '127.0.0.1'), 'listening');
for (const path of Object.keys(REPLIES)) {
  const read = async (response) => [response.status, response.statusText, await response.text()];
  const outcome = fetch(`http://127.0.0.1:${raw.address().port}${path}`).then(read);
  show(path, await outcome.catch((error) => error.message));
}
show(received);
raw.close();
