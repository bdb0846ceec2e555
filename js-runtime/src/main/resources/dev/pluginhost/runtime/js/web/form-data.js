const { Blob, File, bytesOf } = require('./blob.js');
const { EntryList } = require('../internal/entry-list.js');
const { concatBytes, decode, toBytes } = require('../internal/encoding.js');

/** @extends {EntryList<string | InstanceType<typeof File>>} */
class FormData extends EntryList {
  /** @param {any[]} given */
  _convert([value, filename]) {
    if (!(value instanceof Blob)) return String(value);
    return new File([value], filename ?? Reflect.get(value, 'name') ?? 'blob', { type: value.type });
  }

  get [Symbol.toStringTag]() {
    return 'FormData';
  }
}

/** @param {string} name */
function quote(name) {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

/** @param {FormData} form */
function encodeMultipart(form) {
  const boundary = `----formdata-${binding('crypto').uuid()}`;
  const parts = [...form].flatMap(([name, value]) => {
    const file =
      typeof value === 'string'
        ? ''
        : `; filename=${quote(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}`;
    return [`--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}${file}\r\n\r\n`, value, '\r\n'];
  });
  return {
    bytes: concatBytes([...parts, `--${boundary}--\r\n`].map(bytesOf)),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}

/** @param {Uint8Array} bytes @param {string} type */
function parseForm(bytes, type) {
  const form = new FormData();
  if (type.startsWith('application/x-www-form-urlencoded')) {
    for (const [name, value] of new URLSearchParams(decode(bytes))) form.append(name, value);
    return form;
  }
  const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (!boundary) throw new TypeError('The body is not a form');
  for (const part of `\r\n${decode(bytes, 'latin1')}`.split(`\r\n--${boundary}`).slice(1, -1)) {
    const headEnd = part.indexOf('\r\n\r\n');
    const head = decode(toBytes(part.slice(0, headEnd), 'latin1'));
    const content = toBytes(part.slice(headEnd + 4), 'latin1');
    const [name = '', filename, partType] = [/; name="(.*?)"/, /; filename="(.*?)"/, /^content-type: *(.*)/im].map(
      (field) => field.exec(head)?.[1],
    );
    form.append(name, filename === undefined ? decode(content) : new File([content], filename, { type: partType }));
  }
  return form;
}

module.exports = { FormData, encodeMultipart, parseForm };
