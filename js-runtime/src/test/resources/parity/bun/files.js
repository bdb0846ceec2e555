const show = (...values) => console.log(JSON.stringify(values));
const slashed = (paths) => paths.map((path) => path.replaceAll('\\', '/')).sort();

show(await Bun.write('a/b/c.json', '{"é":1}'), await Bun.write(Bun.file('a/copy.txt'), Bun.file('a/b/c.json')));
await Bun.write('a/.hidden.txt', new Response('r'));
await Bun.write('top.md', Uint8Array.of(65));
const file = Bun.file('a/b/c.json');
show(
  file.size,
  file.type,
  await file.json(),
  await file.slice(0, 2).text(),
  await new Response(file.stream()).text(),
  file instanceof Blob,
);
show(
  await Bun.file('a').exists(),
  Bun.file('nope').size,
  await Bun.file('nope')
    .text()
    .catch((error) => error.code),
);
const writer = Bun.file('log').writer();
writer.write('line');
await writer.end();
show(await Bun.file('log').text());
await Bun.file('log').delete();

for (const [pattern, options] of [
  ['**/*.{txt,md}'],
  ['**/*.txt', { dot: true }],
  ['*', { cwd: 'a', onlyFiles: false }],
  ['a/?/[a-c].json'],
]) {
  show(pattern, slashed(await Array.fromAsync(new Bun.Glob(pattern).scan(options))));
}
const matches = ([pattern, path]) => new Bun.Glob(pattern).match(path);
show(
  [
    ['*.ts', 'a/b.ts'],
    ['**/*.ts', 'b.ts'],
    ['a/**', 'a/b/c'],
    ['!a', 'b'],
    ['[!a]', 'a'],
    ['a\\*', 'a*'],
    ['{a,{b,c}}', 'c'],
    ['(group)/*', '(group)/a'],
    ['?', '😀'],
  ].map(matches),
);

await Bun.write('a/folder/file', '');
const folders = (onlyFiles) => [...new Bun.Glob('*/').scanSync({ cwd: 'a', onlyFiles })].sort();
show(folders(true), folders(false));

const bytes = Buffer.from('before');
const unawaited = Bun.write('new/unawaited', bytes);
bytes.fill('!');
show(require('node:fs').readFileSync('new/unawaited', 'utf8'), await unawaited);

const output = Bun.stdout.writer();
output.write('through a writer\n');
await output.flush();
