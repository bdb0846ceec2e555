// The encodings of the Encoding Standard other than UTF-8.

/**
 * The standard's name, the labels as a pattern, and Java's charset if that is named otherwise. Pages
 * that carry an old label use the larger character set that replaced it.
 * @type {[name: string, labels: string, charset?: string][]}
 */
const ENCODINGS = [
  ['utf-8', 'unicode-1-1-utf-8|unicode11utf8|(x-)?unicode20utf8|utf-?8'],
  ['utf-16be', 'unicodefffe'],
  ['utf-16le', '(cs)?unicode|(iso-10646-)?ucs-2|unicodefeff|utf-16'],
  ['windows-1252', `${iso(1, 100)}|(us-)?ascii|ansi_x3.4-1968|(cp|ibm)819|(csiso)?latin1|l1|(x-)?cp1252`],
  ['windows-1254', `${iso(9, 148)}|(csiso)?latin5|l5|(x-)?cp1254`],
  ...[0, 1, 3, 5, 6, 7, 8].map(
    (digit) => /** @type {[string, string]} */ ([`windows-125${digit}`, `(x-)?cp125${digit}`]),
  ),
  ['windows-874', `${iso(11)}|dos-874|tis-620`, 'x-windows-874'],
  ['iso-8859-2', `${iso(2, 101)}|(csiso)?latin2|l2`],
  ['iso-8859-3', `${iso(3, 109)}|(csiso)?latin3|l3`],
  ['iso-8859-4', `${iso(4, 110)}|(csiso)?latin4|l4`],
  ['iso-8859-5', `${iso(5, 144)}|(csisolatin)?cyrillic`],
  ['iso-8859-6', `${iso(6, 127)}|(csisolatin)?arabic|asmo-708|csiso88596[ei]|ecma-114|iso-8859-6-[ei]`],
  ['iso-8859-7', `${iso(7, 126)}|(csisolatin|sun_eu_)?greek|greek8|ecma-118|elot_928`],
  ['iso-8859-8', `${iso(8, 138)}|(csisolatin)?hebrew|csiso88598e|iso-8859-8-e|visual`],
  ['iso-8859-8-i', 'csiso88598i|logical', 'iso-8859-8'],
  ['iso-8859-13', iso(13)],
  ['iso-8859-15', `${iso(15)}|csisolatin9|l9`],
  ['iso-8859-16', iso(16)],
  ['ibm866', '(cp|csibm)?866'],
  ['koi8-r', 'cskoi8r|koi8?|koi8_r'],
  ['koi8-u', 'koi8-ru'],
  ['macintosh', 'csmacintosh|mac|x-mac-roman', 'x-MacRoman'],
  ['x-mac-cyrillic', 'x-mac-ukrainian', 'x-MacUkraine'],
  ['gbk', 'chinese|(cs)?gb2312|csiso58gb231280|gb_2312(-80)?|iso-ir-58|x-gbk', 'gb18030'],
  ['gb18030', 'gb18030'],
  ['big5', 'big5-hkscs|(cn-|cs|x-x-)big5', 'big5-hkscs'],
  ['euc-jp', 'cseucpkdfmtjapanese|x-euc-jp'],
  ['iso-2022-jp', 'csiso2022jp'],
  ['shift_jis', 'csshiftjis|ms932|ms_kanji|shift-jis|(x-)?sjis|windows-31j', 'windows-31j'],
  ['euc-kr', 'cseuckr|csksc56011987|iso-ir-149|korean|ks_c_5601-198[79]|ksc_?5601|windows-949', 'x-windows-949'],
];

/** The spellings of a part of ISO 8859. @param {number} part @param {number} [registration] */
function iso(part, registration) {
  return `iso[-_]?8859-?${part}(:198\\d)?${registration ? `|iso-ir-${registration}` : ''}`;
}

const PATTERNS = ENCODINGS.map(
  ([name, labels]) => new RegExp(`^[\\t\\n\\f\\r ]*(${name}|${labels})[\\t\\n\\f\\r ]*$`, 'i'),
);

/** @param {string} label @returns {{name: string, charset: string} | undefined} */
function encodingOf(label) {
  const [name, , charset = name] = ENCODINGS[PATTERNS.findIndex((pattern) => pattern.test(label))] ?? [];
  return name ? { name, charset } : undefined;
}

module.exports = { encodingOf };
