// A realm is never attached to a terminal.
module.exports = { isatty: () => false };
