const crypto = require('node:crypto');
const { text } = require('node:stream/consumers');

const show = (...values) => console.log(JSON.stringify(values));
const hex = (bytes) => Buffer.from(bytes).toString('hex');

for (const name of ['md5', 'sha1', 'SHA256', 'sha3-256', 'sha512-256']) {
  show(
    crypto.createHash(name).update('é').update(Uint8Array.of(1)).digest('base64url'),
    crypto.createHmac(name, '').update('m').digest('hex'),
  );
}
show(await text(crypto.createHash('sha1').setEncoding('hex').end('streamed')));
show(hex(crypto.pbkdf2Sync('p', 's', 3, 40, 'sha256')), hex(crypto.hkdfSync('sha1', 'k', 's', 'i', 25)));
show(crypto.randomBytes(5).length, /^[0-9a-f-]{14}4[0-9a-f-]{21}$/.test(crypto.randomUUID()), crypto.randomInt(4, 5));
show(
  crypto.timingSafeEqual(Buffer.from('a'), Buffer.from('b')),
  crypto.getRandomValues(new Uint32Array(8)).some(Boolean),
);

const [key, iv] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2)];
for (const mode of ['cbc', 'ctr', 'gcm']) {
  const cipher = crypto.createCipheriv(`aes-256-${mode}`, key, iv);
  const sealed = cipher.update('more than one block of text', 'utf8', 'base64') + cipher.final('base64');
  const decipher = crypto.createDecipheriv(`aes-256-${mode}`, key, iv);
  if (mode === 'gcm') decipher.setAuthTag(cipher.getAuthTag());
  show(sealed, decipher.update(sealed, 'base64', 'utf8') + decipher.final('utf8'));
}

const { subtle } = globalThis.crypto;
const mac = await subtle.importKey('raw', key, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
const signature = await subtle.sign('HMAC', mac, iv);
show(hex(await subtle.digest('SHA-1', iv)), hex(signature), await subtle.verify('HMAC', mac, signature, key));
const aes = await subtle.importKey('raw', key, 'AES-GCM', false, ['encrypt', 'decrypt']);
const sealed = await subtle.encrypt({ name: 'AES-GCM', iv, additionalData: key }, aes, iv);
show(hex(sealed), hex(await subtle.decrypt({ name: 'AES-GCM', iv, additionalData: key }, aes, sealed)));
show(await subtle.decrypt({ name: 'AES-GCM', iv }, aes, sealed).catch((error) => error.name));
