const state = require('../internal/state.js');
const { lazyProxy } = require('../internal/lazy.js');

const os = binding('os');
const { windows } = state;

/** @type {Record<string, string>} */
const KERNELS = { linux: 'Linux', darwin: 'Darwin', win32: 'Windows_NT' };

function tmpdir() {
  const { TMPDIR, TMP, TEMP, SystemRoot } = state.env;
  const directory = windows ? TEMP || TMP || `${SystemRoot}\\temp` : TMPDIR || TMP || TEMP || '/tmp';
  const isRoot = directory.length === 1 || directory.endsWith(':\\');
  return !isRoot && directory.endsWith(windows ? '\\' : '/') ? directory.slice(0, -1) : directory;
}

function userInfo() {
  const [uid, gid] = windows ? [-1, -1] : os.userIds();
  return { uid, gid, username: os.userName(), homedir: os.userHome(), shell: state.env.SHELL ?? null };
}

/** @param {number} prefix @param {boolean} ipv6 */
function netmask(prefix, ipv6) {
  const width = ipv6 ? 16 : 8;
  const groups = Array.from({ length: ipv6 ? 8 : 4 }, (_, index) => {
    const ones = Math.min(Math.max(prefix - index * width, 0), width);
    return (2 ** width - 2 ** (width - ones)).toString(ipv6 ? 16 : 10);
  });
  return ipv6 ? binding('text').normalizeIpv6(groups.join(':')) : groups.join('.');
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const { name, address, prefix, mac, internal } of os.addresses()) {
    const ipv6 = address.includes(':');
    const family = ipv6 ? 'IPv6' : 'IPv4';
    (interfaces[name] ??= []).push({
      address,
      netmask: netmask(prefix, ipv6),
      family,
      mac,
      internal,
      cidr: `${address}/${prefix}`,
    });
  }
  return interfaces;
}

module.exports = {
  EOL: windows ? '\r\n' : '\n',
  devNull: windows ? '\\\\.\\nul' : '/dev/null',
  constants: lazyProxy(() => require('../internal/os-constants.js'), {}),
  arch: () => os.arch(),
  availableParallelism: () => os.processors(),
  cpus: () =>
    Array.from({ length: os.processors() }, () => ({
      model: 'unknown',
      speed: 0,
      times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 },
    })),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => os.memory().free,
  homedir: () => state.env[windows ? 'USERPROFILE' : 'HOME'] || os.userHome(),
  hostname: () => os.hostname(),
  loadavg: () => Array(3).fill(os.load()),
  machine: () => ({ x64: 'x86_64', arm64: state.platform === 'linux' ? 'aarch64' : 'arm64' })[os.arch()] ?? os.arch(),
  networkInterfaces,
  platform: () => state.platform,
  release: () => os.release(),
  tmpdir,
  totalmem: () => os.memory().total,
  type: () => KERNELS[state.platform] ?? state.platform,
  uptime: () => os.uptimeSeconds(),
  userInfo,
  version: () => os.release(),
};
