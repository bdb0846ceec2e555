const diagnostics = require('node:diagnostics_channel');
const fs = require('node:fs');
const os = require('node:os');
const { text } = require('node:stream/consumers');
const vm = require('node:vm');

const scratch = `/scratch${require('node:path').sep}`;
Object.assign(process.env, { HOME: '/home/someone', USERPROFILE: '/home/someone', TMPDIR: scratch, TEMP: scratch });
console.log(
  os.homedir(),
  os.tmpdir(),
  os.platform() === process.platform,
  os.cpus().length > 0,
  os.totalmem() >= os.freemem(),
);
console.log(
  os.constants.signals.SIGTERM,
  os.constants.errno.ENOSPC,
  require('node:constants').O_RDWR,
  os.userInfo().uid === (process.getuid?.() ?? -1),
  require('node:tty').isatty(1),
);
console.log(
  Object.values(os.networkInterfaces())
    .flat()
    .find(({ address }) => address === '127.0.0.1').netmask,
);
console.log(
  await require('node:dns/promises').lookup('127.0.0.1'),
  vm.runInThisContext('typeof os'),
  vm.compileFunction('return a', ['a'])(1),
);

const tracing = diagnostics.tracingChannel('work');
for (const event of ['start', 'end', 'asyncEnd'])
  diagnostics.subscribe(`tracing:work:${event}`, (_, name) => console.log(name));
console.log(tracing.hasSubscribers, await tracing.tracePromise(async () => 'traced'));

performance.mark('a', { startTime: 2 });
console.log(
  performance.measure('m', { start: 'a', end: 5 }).duration,
  process.hrtime(process.hrtime())[0],
  typeof process.hrtime.bigint(),
);

const { port1, port2 } = new MessageChannel();
port1.postMessage({ a: 1 });
console.log(await new Promise((resolve) => (port2.onmessage = ({ data }) => resolve(data))));
port1.close();

// As graceful-fs does.
function Patched(...args) {
  fs.ReadStream.apply(this, args);
}
Patched.prototype = Object.create(fs.ReadStream.prototype);
fs.writeFileSync('file.txt', 'content');
console.log(await text(new Patched('file.txt')), fs.globSync('*.txt'), Buffer.from('abc').utf8Slice(1));

function caller() {
  return require('node:util').getCallSites(1);
}
console.log(caller()[0].functionName, caller().length);
console.log(
  require('node:worker_threads').markAsUncloneable({}),
  typeof require('node:net').getDefaultAutoSelectFamilyAttemptTimeout(),
  typeof require('node:buffer').SlowBuffer.prototype,
);
