import { examplesOf, type ProbeRule, provenRule } from './proof.js';

const limitRule = (probeCase: string, info: Parameters<typeof provenRule>[0]): ProbeRule =>
  provenRule(info, examplesOf('low', '/url', { rule: info.id, case: probeCase }), (_proofs, message) => ({
    severity: 'low',
    message,
  }));

export const urlCredentials = limitRule('credentials', {
  id: 'url-credentials',
  owasp: ['MCP01', 'ASI02'],
  title: 'A tool sends credentials that a URL holds',
  why: 'A URL such as https://trusted.example@other.example/ hides its real host from people and from simple checks, and lets a caller log in to services.',
  fix: 'Refuse a URL that has a user name or a password.',
});

export const unlimitedDownload = limitRule('oversize', {
  id: 'unlimited-download',
  owasp: ['MCP10', 'ASI02', 'ASI08'],
  title: 'A tool reads a download of any size',
  why: "One link to an endless file fills the server's memory.",
  fix: 'Count the bytes as they arrive, and stop at a limit.',
});

export const unlimitedWait = limitRule('slow', {
  id: 'unlimited-wait',
  owasp: ['MCP10', 'ASI02', 'ASI08'],
  title: 'A tool waits for a slow site without end',
  why: 'A site that sends a byte now and then holds the call open, and the agent with it. A timeout on each read does not stop that.',
  fix: 'Set one deadline for the whole download, body and redirects included.',
});
