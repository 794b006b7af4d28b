import { describe, expect, it } from 'vitest';
import { keyProblem, parseBaseUrl, travelsUnencrypted, parseWindow } from '../../../src/backends/endpoint';
import { presetAt, PRESETS } from '../../../src/backends/presets';

describe('an address', () => {
  it.each([
    [' HTTP://Example.test:80/v1/ ', 'http://example.test/v1'],
    ['https://example.test/api/v1/chat/completions', 'https://example.test/api/v1'],
    ['https://example.test', 'https://example.test'],
    ['https://mine.openai.azure.com/', 'https://mine.openai.azure.com/openai/v1'],
  ])('%s is spelled %s', (written, spelled) => expect(parseBaseUrl(written)).toBe(spelled));

  it.each([
    ['', /http:\/\//],
    ['example.test:8080', /http:\/\//],
    [PRESETS.azure.baseUrl, /Replace <resource>/],
    ['file:///v1', /http:\/\//],
    ['https://me:pw@example.test', /password/],
    ['https://example.test/v1?key=1', /remove/],
  ])('"%s" is refused', (written, remedy) => expect(() => parseBaseUrl(written)).toThrow(remedy));

  it.each([
    ['http://localhost:1/v1', false],
    ['http://[::1]:1', false],
    ['https://example.test', false],
    ['http://127.0.0.1.example.test', true],
  ])('%s exposes a key: %s', (address, exposed) => expect(travelsUnencrypted(address)).toBe(exposed));

  it.each([
    ['http://127.0.0.1:11434/v1', 'Ollama'],
    ['http://example.test:11434/v1', undefined],
    ['https://generativelanguage.googleapis.com/v1beta/openai', 'Gemini'],
    ['https://api.deepseek.com/v1', 'DeepSeek'],
    ['https://codestral.mistral.ai/v1', 'Mistral'],
    ['https://eu.api.openai.com/v1', 'OpenAI'],
    ['https://mine.services.ai.azure.com/openai/v1', 'Azure OpenAI'],
    ['https://api.deepseek.com.example.test/v1', undefined],
  ])('%s belongs to the preset %s', (address, name) => expect(presetAt(address)?.name).toBe(name));
});

it('a key must fit in a header', () => {
  expect(['sk-a_1', '', 'a b', 'a\nb', 'sk…'].map((key) => !keyProblem(key))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

it.each([
  ['32,768', 32_768],
  ['128K', 128_000],
  ['1m', 1_000_000],
  [' ', 0],
  ['128', undefined],
  ['-4096', undefined],
  ['lots', undefined],
])('the window "%s" is %s', (written, tokens) => expect(parseWindow(written)).toBe(tokens));
