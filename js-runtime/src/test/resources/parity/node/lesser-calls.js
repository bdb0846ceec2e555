const diagnostics = require('node:diagnostics_channel');
const http = require('node:http');
const querystring = require('node:querystring');
const { AsyncLocalStorage } = require('node:async_hooks');
const { Readable } = require('node:stream');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const { pipeline } = require('node:stream/promises');

const hash = createHash('md5');
await pipeline(Readable.from(['a', 'b']), hash);
console.log(hash.digest('hex'));

console.log({ ...querystring.parse('a=1&b=2&c=3', null, null, { maxKeys: 2, decodeURIComponent: (text) => `<${text}>` }) });
console.log(querystring.stringify({ a: 'b c' }, null, null, { encodeURIComponent: String }));

const store = new AsyncLocalStorage();
const tracing = diagnostics.tracingChannel('work');
tracing.start.bindStore(store, ({ id }) => id);
tracing.subscribe({ asyncStart: ({ result }) => console.log('result', result) });
await new Promise((resolve) => tracing.traceCallback((done) => done(null, store.getStore()), 0, { id: 7 }, null, resolve));

const server = http.createServer((_, response) => response.end());
await once(server.listen(0, '127.0.0.1'), 'listening');
const target = `http://127.0.0.1:${server.address().port}`;
const direct = new http.ClientRequest(target).end();
console.log((await once(direct, 'response'))[0].resume().statusCode);
const aborted = http.get(target, { agent: false });
aborted.abort();
await once(aborted, 'close');
console.log('closed without an error');
server.close();
server.closeAllConnections();
