import { expect, test } from 'vitest';
import { authorizationServer, protectedServer } from '../mcp/oauth.js';
import { atalaya, scratch, startAtalaya } from '../support/cli.js';

test("a pre-registered client signs in, and its secret is only for one URL's authorization server", async () => {
  const issuer = await authorizationServer({ metadata: { registration_endpoint: undefined } });
  const args = ['audit', await protectedServer(issuer.origin), '--client-id', 'ours', '--client-secret-env', 'OURS'];
  const options = { cwd: scratch(), env: { ...process.env, OURS: 'made-up-value' } };
  expect(await atalaya([...args, '.mcp.json'], options)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/only target/),
  });
  expect(issuer.requests).toEqual([]);

  const run = startAtalaya(args, options);
  const [, page] = await run.waitFor(/log in at (\S+)\n/);
  expect(new URL(page).searchParams.get('client_id')).toBe('ours');
  await fetch(page);
  const { code, stdout, stderr } = await run.done;
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain('made-up-value');
});
