// Pure: these tests name the real services, so nothing here may create a reviewer.
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { describeReviewer, resolveSettings } from '../../src/review/settings.js';
import { setEnv } from './endpoint.js';

const OPENAI = { OPENAI_API_KEY: 'for-openai' };
const AZURE = { AZURE_OPENAI_ENDPOINT: 'https://team.example/', AZURE_OPENAI_API_KEY: 'for-azure' };

test('a key alone means OpenAI and its default model', () => {
  expect(resolveSettings({}, { OPENAI_API_KEY: ' for-openai\r\n', OPENAI_BASE_URL: '' })).toMatchObject({
    service: 'openai',
    baseUrl: 'https://api.openai.com/v1',
    model: 'gpt-5.4-mini',
    credential: { header: 'authorization', value: 'Bearer for-openai' },
    timeoutMs: 300_000,
  });
});

test('the flag wins over OPENAI_MODEL', () => {
  const env = { ...OPENAI, OPENAI_MODEL: 'set' };
  expect([resolveSettings({}, env).model, resolveSettings({ model: 'given' }, env).model]).toEqual(['set', 'given']);
});

test.each([
  ['http://localhost:11434', 'http://localhost:11434/v1'],
  [' HTTP://LocalHost:11434/v1/ ', 'http://localhost:11434/v1'],
  ['https://llm.example/api/v2/chat/completions', 'https://llm.example/api/v2'],
])('reads %j as %s', (url, baseUrl) => {
  expect(resolveSettings({ url, model: 'm' }, {}).baseUrl).toBe(baseUrl);
});

test.each([
  ['https://llm.example/v1', OPENAI, undefined],
  ['http://api.openai.com/v1', OPENAI, undefined],
  ['https://api.openai.com.example/v1', OPENAI, undefined],
  ['https://api.openai.com/v1', OPENAI, 'Bearer for-openai'],
  ['https://llm.example/v2', { ...OPENAI, OPENAI_BASE_URL: 'https://llm.example/v1' }, 'Bearer for-openai'],
  ['https://llm.example:8443/v1', { ...OPENAI, OPENAI_BASE_URL: 'https://llm.example/v1' }, undefined],
  ['https://other.example', AZURE, undefined],
  ['https://team.example', { ...AZURE, ...OPENAI }, 'for-azure'],
  ['https://ana:se%C3%B1a@llm.example', OPENAI, `Basic ${Buffer.from('ana:seña').toString('base64')}`],
])('%s with %j gets the credential %s', (url, env, credential) => {
  expect(resolveSettings({ url, model: 'm' }, env).credential?.value).toBe(credential);
});

test.each([
  [{ AZURE_OPENAI_DEPLOYMENT: 'd' }, '/openai/v1', {}],
  [
    { AZURE_OPENAI_DEPLOYMENT_NAME: 'd', OPENAI_API_VERSION: '2024-10-21' },
    '/openai/deployments/d',
    { 'api-version': '2024-10-21' },
  ],
  [
    { OPENAI_MODEL: 'd', OPENAI_API_VERSION: '2024-10-21', AZURE_OPENAI_ENDPOINT: 'https://team.example/openai/v1/' },
    '/openai/v1',
    {},
  ],
  [
    {
      AZURE_OPENAI_ENDPOINT:
        'https://team.example/openai/deployments/d/chat/completions?api-version=2025-01-01-preview',
    },
    '/openai/deployments/d',
    { 'api-version': '2025-01-01-preview' },
  ],
  [
    {
      OPENAI_MODEL: 'd',
      AZURE_OPENAI_ENDPOINT: 'https://team.example/openai/responses?api-version=2025-04-01-preview',
    },
    '/openai/deployments/d',
    { 'api-version': '2025-04-01-preview' },
  ],
  [{ OPENAI_MODEL: 'd', AZURE_OPENAI_ENDPOINT: 'https://team.example/openai/v1/responses' }, '/openai/v1', {}],
])('Azure with %j', (env, path, query) => {
  const settings = resolveSettings({}, { ...OPENAI, ...AZURE, ...env });
  expect(settings).toMatchObject({ service: 'azure', baseUrl: `https://team.example${path}`, model: 'd' });
  expect(settings.query).toEqual(query);
});

test.each([
  [{}, {}, /OPENAI_API_KEY.*AZURE_OPENAI_ENDPOINT.*--llm-url/],
  [{ url: '' }, OPENAI, /--llm-url must be/],
  [{ url: 'localhost:11434' }, OPENAI, /http:\/\//],
  [{ url: 'file:///tmp/x' }, OPENAI, /http:\/\//],
  [{}, { ...OPENAI, OPENAI_BASE_URL: 'nonsense' }, /OPENAI_BASE_URL must be/],
  [{ url: 'https://llm.example' }, {}, /--llm-model/],
  [{}, AZURE, /AZURE_OPENAI_DEPLOYMENT/],
  [{ model: 'd' }, { ...OPENAI, AZURE_OPENAI_ENDPOINT: 'https://team.example' }, /AZURE_OPENAI_API_KEY/],
  [{}, { ...AZURE, OPENAI_BASE_URL: 'https://llm.example' }, /both set/],
  [{ url: 'https://other.openai.azure.com', model: 'd' }, AZURE, /AZURE_OPENAI_ENDPOINT/],
  [
    { url: 'https://api.openai.com/v1' },
    { ...OPENAI, OPENAI_BASE_URL: 'https://llm.example' },
    /Unset OPENAI_BASE_URL/,
  ],
  [{}, { OPENAI_API_KEY: 'two\nlines' }, /^OPENAI_API_KEY holds/],
  [{}, { ...OPENAI, ATALAYA_LLM_TIMEOUT: 'soon' }, /ATALAYA_LLM_TIMEOUT/],
])('%j with %j says what to set', (options, env, message) => {
  expect(() => resolveSettings(options, env)).toThrow(UsageError);
  expect(() => resolveSettings(options, env)).toThrow(message);
});

test('the description holds no credential', () => {
  setEnv();
  expect(describeReviewer({ url: 'https://ana:hunter22@llm.example/v1?key=hunter23', model: 'm' })).toEqual({
    endpoint: 'https://llm.example/v1',
    model: 'm',
  });
});
