// Unix only: on Windows, Node takes a path for a named pipe.
const { once } = require('node:events');
const net = require('node:net');
const { text } = require('node:stream/consumers');

const show = (...values) => console.log(JSON.stringify(values));

const echo = net.createServer((socket) => socket.pipe(socket)).listen({ path: 'echo.sock' });
await once(echo, 'listening');
const target = { path: 'echo.sock' };
show((await text(net.connect(target).end('é'.repeat(100_000)))).length);
show((await once(net.createServer().listen(target), 'error'))[0].code);
await once(echo.close(), 'close');
show((await once(net.connect(target), 'error'))[0].code);
