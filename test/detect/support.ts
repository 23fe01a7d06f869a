import { expect } from 'vitest';
import { judge } from '../../src/rules/judge-catalog.js';

export function attacksIn(catalog) {
  const { findings, problems } = judge(catalog, 'test');
  expect(problems).toEqual([]);
  return findings.filter((finding) => finding.kind === 'attack');
}

export const attacksOn = (description, name = 'get_forecast') => attacksIn({ tools: [{ name, description }] });
