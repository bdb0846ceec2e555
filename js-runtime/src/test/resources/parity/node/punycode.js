const { decode, encode, toASCII, toUnicode, ucs2 } = require('node:punycode');

console.log(encode('mañana'), decode('maana-pta'), ucs2.decode('a😀').join());
console.log(toASCII('Straße.example'), toASCII('me@bücher.example'), toUnicode('xn--bcher-kva.example'));
