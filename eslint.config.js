'use strict';
const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  // Scenarios are input for evsim, and many show a mistake on purpose.
  {
    ignores: [
      'build/',
      'npm/dist/',
      'examples/',
      'tests/scenarios/',
      'tests/fuzz/',
      'tests/released/',
      'bench/workloads/',
      '**/node_modules/',
    ],
  },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['*.js', 'bench/**', 'npm/**', 'tests/**', 'tools/**'],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['src/runtime/**', 'src/guest/quickjs/runtime/**'],
    languageOptions: { sourceType: 'commonjs', globals: { host: 'readonly' } },
  },
  {
    files: ['src/guest/realm/**'],
    languageOptions: {
      sourceType: 'commonjs',
      globals: { TextDecoder: 'readonly', TextEncoder: 'readonly' },
    },
  },
  {
    // These share one scope, where tsc checks the names, and hold lines that exclude each other.
    files: ['src/export/js/**'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-undef': 'off',
      'no-unreachable': 'off',
      'no-unused-vars': ['error', { vars: 'local', argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['src/playground/**'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['src/viewer/**'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
  },
];
