const show = (...values) => console.log(JSON.stringify(values));

for (const length of [0, 3, 4, 16, 17, 48, 49, 200]) {
  const data = 'abcdefghijklmnopqrstuvwxyz'.repeat(8).slice(0, length);
  show(String(Bun.hash(data)), String(Bun.hash(data, 7)), Bun.hash.xxHash32(data, 1), Bun.hash.crc32(data));
}
show(
  new Bun.CryptoHasher('sha256').update('a').digest('hex'),
  Bun.SHA1.hash('a', 'base64'),
  /^.{14}7/.test(Bun.randomUUIDv7()),
);
show(
  Bun.escapeHTML(`<a href="x">'&`),
  Bun.stringWidth('\x1b[1ma日😀'),
  Bun.deepEquals({ a: 1, b: undefined }, { a: 1 }),
);
show(
  Bun.TOML.parse('a = 1\n[b]\nc = ["d"]'),
  Bun.YAML.parse('a: &x [1, no, null]\nb: *x'),
  Bun.JSONC.parse('{"a": 1, /* b */}'),
);
show(
  new TextDecoder().decode(Bun.gunzipSync(Bun.gzipSync('z'))),
  ['2.0.0', '1.0.0-rc.10', '1.0.0', '1.0.0-rc.2'].sort(Bun.semver.order),
  ['1.3.0', '1', '1.2', 'v1.2.3', '=1.2.4', '1.2.3beta'].sort(Bun.semver.order),
);
for (const range of ['^1.2.0', '~1.2', '^0.2.1', '>=1.2.3 <2', '1.x || 3', '1.0.0 - 1.2', '*', '>1.2.3-a']) {
  show(
    range,
    ['0.2.5', '0.3.0', '1.2.3-b', '1.2.3', '1.3.0', '3.0.0'].filter((version) => Bun.semver.satisfies(version, range)),
  );
}
async function* parts() {
  yield 'a';
  yield 'b';
}
console.log(await new Response(parts).text());
