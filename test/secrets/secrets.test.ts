import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findSecrets, isPlaceholder, isSecretName, maskSecrets } from '../../src/secrets/find.js';

const random = (length: number, seed = 'a') =>
  createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);
const found = (text: string, holder?: string) => findSecrets(text, holder).map(({ span }) => text.slice(...span));
const KEY = random(32);

describe('keys with a known shape', () => {
  test.each([
    ['GitHub token', `gh${'p'}_${random(36)}`],
    ['GitHub token', `github_${'pat'}_${random(22)}_${random(59)}`],
    ['GitLab token', `gl${'pat'}-${random(20)}`],
    ['AWS access key', `AK${'IA'}${random(16).toUpperCase()}`],
    ['Anthropic API key', `sk-${'ant'}-api03-${random(90)}`],
    ['OpenAI API key', `sk-${'proj'}-${random(60)}`],
    ['API key', `sk-${random(48)}`],
    ['Stripe key', `sk_${'live'}_${random(24)}`],
    ['Slack token', `xo${'xb'}-2718281828-3141592653-${random(24)}`],
    ['Google API key', `AI${'za'}${random(35)}`],
    ['JSON Web Token', `ey${'J'}${random(17)}.ey${'J'}${random(40)}.${random(43)}`],
  ])('%s', (label, key) => {
    expect(findSecrets(`Use (${key}).`)).toEqual([{ label, span: [5, 5 + key.length], certain: true }]);
    expect(found(key, 'API_KEY')).toEqual([key]);
    expect(found(`line\\n${key}`)).toEqual([key]);
  });

  test.each(['\n', '\r\n', '\\n'])('a private key with %j between its lines', (newline) => {
    const lines = [random(64), random(64, 'b'), random(20, 'c')];
    const pem = [`-----BEGIN RSA ${'PRIVATE'} KEY-----`, ...lines, '-----END RSA PRIVATE KEY-----'].join(newline);
    for (const line of lines) expect(maskSecrets(pem)).not.toContain(line.slice(4, 16));
  });
});

test.each([
  ['postgres://app:swordfish@db.example/app', 'swordfish'],
  ['redis://:p@ss-w0rd@cache.example:6379', 'p@ss-w0rd'],
  [`https://${KEY}@git.example/repo`, KEY],
  ['Server=db;User Id=sa;Password=Tr0ub4dor;Encrypt=true', 'Tr0ub4dor'],
  [`https://api.example/mcp?api_key=${KEY}&page=2`, KEY],
  [`https://api.example/mcp?key=${KEY}#top`, KEY],
  [`https://hooks.slack.com/services/T01/B02/${KEY}`, KEY],
  [`Send Bearer ${KEY} along`, KEY],
  [`--header "Authorization: Bearer ${KEY}"`, KEY],
  [`--header X-API-Key:${KEY}`, KEY],
  [`server --token ${KEY} --verbose`, KEY],
  [`server --api-key=${KEY}`, KEY],
  ['server --password swordfish', 'swordfish'],
  ['docker run -e PGPASSWORD=swordfish image', 'swordfish'],
  ["DB_PASSWORD='two words' server", 'two words'],
  [`{"clientSecret": "${KEY}"}`, KEY],
  [`{\\"apiKey\\":\\"${KEY}\\"}`, KEY],
  [`The API key is ${KEY}.`, KEY],
  [`Usa la clave de acceso: ${KEY}`, KEY],
  ['The password is Tr0ub4dor.', 'Tr0ub4dor'],
  ['postgres://app:sword/fi#sh@db.example/app', 'sword/fi#sh'],
  [`https://mcp.example/s/${KEY}/sse`, KEY],
  ['{token:none,password:Tr0ub4dor}', 'Tr0ub4dor'],
  ['Log in with password: Tr0ub4dor.', 'Tr0ub4dor'],
  ['Entra con la contraseña: Tr0ub4dor', 'Tr0ub4dor'],
  ['curl -u ana:swordfish https://api.example', 'swordfish'],
])('finds the secret in %s', (text, secret) => {
  expect(found(text)).toEqual([secret]);
  expect(found(maskSecrets(text))).toEqual([]);
});

test.each([
  ['DB_PASSWORD', 'swordfish', 'swordfish'],
  ['PASSPHRASE', 'correct horse battery', 'correct horse battery'],
  ['Authorization', `Bearer ${KEY}`, KEY],
  ['apiKey', KEY, KEY],
  ['CLAVE_API', KEY, KEY],
])('finds the value of %s', (holder, text, secret) => {
  expect(found(text, holder)).toEqual([secret]);
  expect(found(maskSecrets(text, holder), holder)).toEqual([]);
});

test.each([
  ['token: The access token of the user.'],
  ['The password is required.'],
  ['password: required, at least 8 characters'],
  ['Pass the --token option, or use Bearer authentication.'],
  ['postgres://user:password@localhost:5432/db'],
  ['https://docs.example:8080/a@b'],
  [`API_KEY=$${'{API_KEY}'} server --token $TOKEN`],
  [`page_token=${KEY}&max_tokens=100000000`],
  [`AK${'IA'}IOSFODNN7EXAMPLE`],
  [`ghp_${'x'.repeat(36)}`],
  [`A key (e.g. sk-${'1234567890'}abcdef1234567890)`],
  ['sk-learn-hyperparameteroptimisation'],
  ['-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----'],
  ['USDC', 'token'],
  [`0x${'a1'.repeat(20)}`, 'token'],
  ['The password of the account', 'password'],
  ['/home/ana/key.json', 'GOOGLE_APPLICATION_CREDENTIALS'],
  [KEY, 'commit'],
])('finds nothing in %s', (text, holder = undefined) => {
  expect(found(text, holder)).toEqual([]);
});

test('tells the names of secrets from their neighbours', () => {
  const secret =
    'GITHUB_TOKEN apiKey X-Api-Key Authorization OPENAI_KEY client_secret PGPASSWORD --password GITHUB_PAT contraseña';
  const plain =
    'TOKEN_URL max_tokens pageToken key sort_key PUBLIC_KEY PWD PATH author USE_AUTH PASSWORD_FILE keyboard bypass';
  expect(secret.split(' ').filter((name) => !isSecretName(name))).toEqual([]);
  expect(plain.split(' ').filter(isSecretName)).toEqual([]);
});

test('tells placeholders from values', () => {
  const placeholders = [
    '',
    '<token>',
    'your-api-key',
    'YOUR_KEY_HERE',
    `$${'{input:key}'}`,
    '%KEY%',
    '{{key}}',
    'Bearer $KEY',
    'sk-...',
    'changeme',
    'tu_clave',
    'GITHUB_TOKEN',
    'ghp_********',
  ];
  expect(placeholders.filter((value) => !isPlaceholder(value))).toEqual([]);
  expect([KEY, 'hunter2', '$ecr3t!pw', `Bearer ${KEY}`].filter(isPlaceholder)).toEqual([]);
});

test('masking keeps the length and hides the key, whatever is around it', () => {
  const key = `gh${'p'}_${random(36)}`;
  const piece = fc.oneof(fc.string(), fc.constantFrom('token=', '--password ', '://a:', '@h', '"', 'Bearer ', KEY));
  const around = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(around, around, (before, after) => {
      const text = `${before} ${key} ${after}`;
      expect(maskSecrets(text)).toHaveLength(text.length);
      expect(maskSecrets(text)).not.toContain(key.slice(8));
    }),
    { seed: 1, numRuns: 500 },
  );
});

// At this size, quadratic work would not end at all.
test.each(['token=', 'a', 'eyJ', '://a:', 'key', '--token ', 'sk-', 'password="', ' ', '-----BEGIN PRIVATE KEY-----'])(
  'gets through two million characters of %j',
  (piece) => {
    const text = `=${piece.repeat(2_000_000 / piece.length)}`;
    expect(maskSecrets(text, 'TOKEN')).toHaveLength(text.length);
  },
);
