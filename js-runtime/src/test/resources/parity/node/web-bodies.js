const failure = async (action) => action().catch((error) => error.name);

const peeked = new Response('text');
const reader = peeked.body.getReader();
console.log(peeked.bodyUsed);
await reader.read();
reader.releaseLock();
console.log(peeked.bodyUsed, await failure(() => peeked.text()), await failure(async () => new Response(peeked.body)));

const read = new Response('text');
await read.text();
console.log(read.body.locked);

const headers = new Headers({ a: '1', c: '\u00a03' });
for (const [name, value] of headers) {
  if (name === 'a') headers.set('b', '2');
  console.log(name, value.length);
}
console.log(await failure(async () => new Headers([['a']])), await failure(async () => Response.redirect('http://a.test', 200)));

const request = new Request('http://a.test', { credentials: 'include' });
console.log(request.clone().credentials, request.cache);

// Old labels mean the larger character sets that replaced them.
const SAMPLES = { ' Latin1\n': [0x81], gb2312: [0x81, 0x40], sjis: [0x87, 0x40], 'x-cp1251': [0xe0] };
for (const [label, bytes] of Object.entries(SAMPLES)) {
  const decoder = new TextDecoder(label, { fatal: true });
  console.log(decoder.encoding, decoder.decode(Uint8Array.from(bytes)).codePointAt(0));
}
console.log(await failure(async () => new TextDecoder('utf-32')));
