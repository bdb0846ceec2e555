const { Socket } = require('./socket.js');
const { parseArguments } = require('./address.js');
const { unsupported } = require('../unsupported.js');

class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  #options;

  /** @param {Record<string, any>} options */
  constructor(options) {
    if (options.socket || options instanceof Socket) throw unsupported('TLS over an existing socket');
    if (options.cert || options.pfx) throw unsupported('A TLS client certificate');
    if (options.checkServerIdentity) throw unsupported('The TLS option checkServerIdentity');
    super(options);
    this.#options = options;
    this.once('connect', () => this.emit('secureConnect'));
  }

  /** @param {NativeSocket} handle */
  async _handshake(handle) {
    const {
      servername,
      host,
      ca,
      rejectUnauthorized = process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0',
    } = this.#options;
    const verify = rejectUnauthorized !== false;
    await handle.secure(servername || host || 'localhost', verify, ca ? [ca].flat().join('\n') : null);
    this.authorized = verify;
  }
}

/** @param {any[]} args */
function connect(...args) {
  const { options: address, callback } = parseArguments(args);
  const options = { ...args.findLast((each) => typeof each === 'object'), ...address };
  const socket = new TLSSocket(options);
  if (callback) socket.once('secureConnect', callback);
  return socket.connect(options);
}

module.exports = { TLSSocket, connect };
