const { posix, win32 } = require('node:path');
const url = require('node:url');

console.log(posix.dirname('//a'), win32.join('/', '/a/b'), win32.join('a', '..', 'C:b'), win32.relative('//s/a', '//s/b'));
console.log(win32.matchesGlob('a\\b', 'a\\*'), win32.toNamespacedPath('\\\\?\\c:\\a/b'));
console.log(url.pathToFileURL('/[a]^', { windows: false }).href, url.pathToFileURL('\\\\?\\C:\\a', { windows: true }).href);

for (const text of ['HTTP://u%40:p@Bücher.test:81\\a b?c\\#d', 'mailto:me@a.test?x', '//a/b', 'git+ssh://git@a.test:me/x']) {
  const { auth, host, pathname, href } = url.parse(text);
  console.log(auth, host, pathname, href);
}
console.log(url.resolve('a/b', '../../c'), url.resolve('http://u@a.test/b?c', '#d'), url.resolveObject('/a/b', 'c').path);
console.log(url.format(new URL('http://u:p@xn--bcher-kva.test/?a#b'), { auth: false, search: false, unicode: true }));

console.log(new URL('D:/b', 'file:///C:/a').protocol, new URL('/b', 'file:///C:/a').href, new URL('blob:https://a.test/1').origin);
const changed = (href, parts) => Object.assign(new URL(href), parts).href;
console.log(changed('http://a.test', { host: 'b.\ttest:8\n1' }), changed('http://a.test', { hostname: 'b.test:81' }));
console.log(changed('http://u@a.test', { protocol: 'file' }), changed('file://a.test', { port: '81', username: 'u' }));
