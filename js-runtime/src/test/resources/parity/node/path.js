const path = require('node:path');

const show = (...values) => console.log(JSON.stringify(values));
const posix = ['', '.', '..', '/', '/a', 'a/', '/a//b/../c.tar.gz', '../../x/./y/', '.bashrc', 'a.', '/..', 'é/ü.txt'];
const windows = ['C:\\', 'C:', 'C:a', 'c:/a/b.txt', '\\\\host\\share\\dir\\f.x', '\\a\\..\\b', 'a/b\\', '..\\a'];

for (const [flavour, samples] of [
  [path.posix, posix],
  [path.win32, windows],
]) {
  for (const sample of samples) {
    const answers = ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute'].map((name) => flavour[name](sample));
    show(sample, answers, flavour.join(sample, 'x', '../y'));
  }
}
show(path.posix.parse('/home/u/file.test.ts'), path.win32.parse('C:\\u\\.rc'));
show(path.posix.format({ dir: '/a', name: 'b', ext: 'c' }), path.posix.format({ root: '/', base: 'b' }));
show(
  path.posix.resolve('/a', 'b', '/c', '../d/'),
  path.win32.resolve('C:\\a', '\\b', 'c'),
  path.win32.resolve('C:\\a', 'D:\\b', '..'),
);
show(path.posix.relative('/a/b/c', '/a/d'), path.posix.relative('/a', '/a'), path.posix.relative('/a/bb', '/a/b'));
show(
  path.win32.relative('C:\\A\\b', 'c:\\a\\c'),
  path.win32.relative('C:\\a', 'D:\\a'),
  path.win32.toNamespacedPath('C:\\a'),
);
show(path.basename('a/b.js', '.js'), path.basename('a/.js', '.js'), path.resolve() === process.cwd());
try {
  path.join('a', undefined);
} catch (error) {
  show(error.name, error.code);
}
