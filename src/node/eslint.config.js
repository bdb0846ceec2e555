// Paths are relative to the repository's root, from where `npm run lint` starts ESLint.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/'] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 'latest', globals: { ...globals.node, Bun: 'readonly' } },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  {
    // The built-in modules define what elsewhere are globals.
    files: ['js-runtime/src/main/resources/dev/pluginhost/runtime/js/**'],
    languageOptions: { sourceType: 'commonjs', globals: { binding: 'readonly', AsyncContext: 'readonly', Graal: 'readonly' } },
    rules: { 'no-redeclare': ['error', { builtinGlobals: false }] },
  },
  {
    // Every agent waits for these to load, so they take those modules from node.mjs.
    files: ['host/src/main/resources/dev/pluginhost/bridge/{attach,attachment,host,http,lines,link,unanswered}.mjs'],
    rules: { 'no-restricted-imports': ['error', 'node:crypto', 'node:fs', 'node:http', 'node:util'] },
  },
  {
    files: ['host/src/main/resources/dev/pluginhost/serve/dashboard/**'],
    languageOptions: { globals: globals.browser },
  },
];
