import { builtinModules } from 'node:module';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const message = 'Imports run one way: see docs/architecture.md.';
const layers = (...names) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message });
const vscode = { regex: '^vscode$', message };
const builtins = { regex: `^(node:|(${builtinModules.join('|')})$)`, message };
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['dist/', '.vscode-test/', 'test-results/', 'examples/', 'test/fixtures/**/*.ts'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/require-await': 'off', '@typescript-eslint/no-non-null-assertion': 'error' },
  },
  forbid('src/core/**', vscode, builtins, layers('node', 'backends', 'extension', 'cli')),
  { files: ['src/core/**'], rules: { 'no-restricted-globals': ['error', 'process', 'Buffer', 'fetch'] } },
  forbid('src/{node,backends}/**', vscode, layers('extension', 'cli')),
  forbid('src/cli/**', vscode, layers('extension')),
  forbid('src/extension/**', layers('cli')),
  forbid('webview/**', vscode, builtins, { regex: '/src/(?!protocol$)', message }),
);
