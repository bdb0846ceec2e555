const show = (...values) => console.log(JSON.stringify(values));

const server = Bun.serve({
  port: 0,
  hostname: '127.0.0.1',
  routes: {
    '/users/*': new Response('wildcard'),
    '/users/:id': { GET: (request) => Response.json(request.params) },
    '/users/me': () => new Response('me'),
  },
  async fetch(request) {
    const { pathname } = new URL(request.url);
    if (pathname === '/throw') throw new Error('broken');
    if (pathname === '/stream') return new Response(new Blob(['streamed']).stream());
    if (pathname === '/raw')
      return new Response(Bun.deflateSync('inflated'), { headers: { 'content-encoding': 'deflate' } });
    return new Response(`${request.method} ${await request.text()}`, {
      status: 202,
      headers: { 'x-peer': server.requestIP(request).address },
    });
  },
  error: (error) => new Response(error.message, { status: 500 }),
});

for (const path of ['/users/me', '/users/a%20b', '/users/a/b', '/throw', '/stream', '/raw']) {
  const response = await fetch(new URL(path, server.url));
  show(response.status, await response.text());
}
const posted = await fetch(server.url, { method: 'POST', body: 'é' });
show(posted.status, posted.headers.get('x-peer'), await posted.text());
for (const method of ['patch', 'get']) show(await (await fetch(server.url, { method, body: '' })).text());
const controller = new AbortController();
const stalled = fetch(server.url, { method: 'POST', body: new ReadableStream(), signal: controller.signal });
controller.abort();
show(await stalled.catch((error) => error.name));
try {
  Bun.serve({ port: server.port, hostname: '127.0.0.1', fetch: () => new Response() });
} catch ({ code }) {
  show(code);
}
const { url } = server;
await server.stop(true);
show(await fetch(url, { keepalive: false }).catch((error) => error.code));
