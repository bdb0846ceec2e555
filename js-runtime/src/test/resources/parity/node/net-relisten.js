// A port is free as soon as its server has been closed.
const { once } = require('node:events');
const net = require('node:net');

let port = 0;
for (let round = 0; round < 50; round++) {
  const server = net.createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  port = server.address().port;
  await new Promise((resolve) => setTimeout(resolve, 1));
  server.close();
}
console.log('listened every time');
