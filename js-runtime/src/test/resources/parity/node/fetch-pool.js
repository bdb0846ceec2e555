const { once } = require('node:events');
const net = require('node:net');

const show = (...values) => console.log(JSON.stringify(values));

const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';
const REPLIES = {
  '/challenge': 'HTTP/1.1 401 No\r\nContent-Length: 2\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\n\r\nno',
  '/proxy-challenge': 'HTTP/1.1 403 No\r\nContent-Length: 2\r\nProxy-Authenticate: Basic\r\n\r\nno',
  '/spelling':
    'HTTP/1.1 200 \r\nContent-Length: 0\r\nContent-Type: TEXT/html;charset=UTF-8\r\nX-Empty:\r\nX-Latin: \xe9\r\n\r\n',
  '/continue': `HTTP/1.1 102 Processing\r\n\r\n${OK}`,
  '/nothing': 'HTTP/1.1 204 No Content\r\n\r\n',
  '/garbage': 'SSH-2.0-OpenSSH\r\n\r\n',
  '/held': 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\no',
  '/refused': 'HTTP/1.1 413 Too Large\r\nContent-Length: 4\r\n\r\nless',
};
const sockets = [];
const heads = [];
const server = net.createServer((socket) => {
  sockets.push(socket.on('error', () => {}));
  socket.on('data', (data) => {
    const [head] = data.toString('latin1').split('\r\n\r\n');
    const [, target] = head.split(' ');
    if (!target) return;
    heads.push(head);
    if (target === '/dropped') socket.destroy();
    else socket.write(REPLIES[target] ?? OK, 'latin1');
    if (target === '/refused') socket.pause();
  });
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const send = (target, init) => fetch(`http://127.0.0.1:${server.address().port}${target}`, init);
const text = async (target, init) => (await send(target, init)).text();
const sent = (name) => new RegExp(`^${name}: (.*)`, 'im').exec(heads.at(-1))?.[1];

for (let i = 0; i < 20; i++) await text(i % 2 ? '/' : '/nothing');
show('connections are reused', sockets.length < 10);

for (const method of ['GET', 'POST']) {
  await text('/');
  heads.length = 0;
  show(method, await text('/dropped', { method }).catch((error) => error.message), heads.length);
}

for (const target of ['//a//b', '/a;b=c/[d]', '/%ff/%00/%2F/%c3', '/é?é=%&[|]?', `/?${'a'.repeat(9000)}`]) {
  await text(target);
  const [, arrived] = heads.at(-1).split(' ');
  show(arrived.slice(0, 30), arrived.length);
}

const challenge = await send('/challenge');
show(challenge.status, challenge.headers.getSetCookie(), await challenge.text(), await text('/proxy-challenge'));
await text('/', { method: 'propfind', body: new Uint8Array(1), headers: { 'x-latin': 'é' } });
show(heads.at(-1).split(' ')[0], ...['cookie', 'content-type', 'content-length', 'x-latin'].map(sent));
await text('/', { method: 'POST' });
show(sent('content-length'), sent('transfer-encoding'));
const spelled = await send('/spelling');
show(spelled.statusText, ...['content-type', 'x-empty', 'x-latin'].map((name) => spelled.headers.get(name)));
show(await text('/continue'), await text('/garbage').catch((error) => [error.message, error.cause.code]));
show(await text('/refused', { method: 'POST', body: new Uint8Array(16 << 20) }));

const held = await Promise.all(Array.from({ length: 70 }, () => send('/held')));
show('open responses hold up no request', await text('/'), held.length);

for (const socket of sockets) socket.destroy();
server.close();
