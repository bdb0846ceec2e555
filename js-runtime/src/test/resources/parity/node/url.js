const querystring = require('node:querystring');
const url = require('node:url');

const show = (...values) => console.log(JSON.stringify(values));

const absolute = [
  "HTTP://User:p%40ss@Example.COM:80/a/./b/../c d?q=é '#f g",
  'https://bücher.example:8443',
  'http://0x7f.1/\\x',
  'http://[0:0:0:0:0:0:0:1]:1/',
  'http:example.com/%2e%2E/x',
  'file:///C|/../a',
  'file://localhost/etc',
  'mailto:a@b?subject=x y',
  'git+ssh://git@Host/a/../b',
  ' \thttp://a/b\n ',
  ...['http://', 'http://a b/', 'http://a:99999', 'http://1.2.3.256', 'nope', 'http://[::x]/'],
];
for (const text of absolute) {
  const parsed = URL.canParse(text) && new URL(text);
  show(parsed && [parsed.href, parsed.origin, parsed.host, parsed.pathname, parsed.search, parsed.hash]);
}
show(
  ['', '.', '..', '../../../g', '/g', '//h', '?y', '#s', 'g;x?y#s', 'http:g'].map(
    (text) => new URL(text, 'http://a/b/c/d;p?q'),
  ),
);

const edited = new URL('http://a/?x=1');
edited.searchParams.append('y z', 'é&=+*');
Object.assign(edited, { protocol: 'https', host: 'b:443', pathname: 'p q?', hash: 'h', username: 'u@', port: 'x' });
show(edited.href);
edited.search = 'b=2&a=1&b=%zz';
edited.searchParams.sort();
show([...edited.searchParams], edited.searchParams.getAll('b'), edited.searchParams.size, edited.search);
const params = new URLSearchParams({ a: 1, b: 2 });
params.set('a', 'x y');
params.delete('b');
show(String(params), params.get('b'), String(new URLSearchParams('?a&b=c=d')));

show(
  url.pathToFileURL('/a b/é#?%.js', { windows: false }),
  url.fileURLToPath('file:///a%20b/%C3%A9', { windows: false }),
  url.domainToUnicode('xn--bcher-kva.example'),
);
for (const text of ['http://a/', 'file:///a%2Fb', 'file://host/a']) {
  try {
    url.fileURLToPath(text, { windows: false });
  } catch ({ code }) {
    show(code);
  }
}
show(url.parse('http://u:p@Host:81/p?a=1&a=2#h', true), url.parse('/p?q'), url.resolve('/a/b', '../c'));
show(url.format({ protocol: 'https', hostname: 'h', port: 1, pathname: 'p', query: { a: [1, 2] } }));
show(querystring.parse('a=1&a=2&b+c=%C3%A9&d'), querystring.stringify({ a: [1, 'é'], b: null }));

class Merged extends URLSearchParams {
  *[Symbol.iterator]() {
    yield* this.entries();
  }
  *entries() {
    for (const name of new Set(this.keys())) yield [name, this.getAll(name).join()];
  }
}
const merged = new Merged('b=1&a=2&b=3');
merged.sort();
console.log(JSON.stringify([...merged]), merged.size, String(merged));
