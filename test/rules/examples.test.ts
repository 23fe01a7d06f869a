import { describe, expect, test } from 'vitest';
import { catalogRules, judge } from '../../src/rules/judge-catalog.js';

describe.each(catalogRules)('$id', (rule) => {
  const ownFindings = (catalog) => {
    const { findings, problems } = judge(catalog, 'example');
    expect(problems).toEqual([]);
    return findings.filter((finding) => finding.rule === rule.id);
  };

  test.each(rule.examples.flags)('flags example %#', (catalog) => {
    expect(ownFindings(catalog)).not.toEqual([]);
  });

  test.each(rule.examples.passes)('passes example %#', (catalog) => {
    expect(ownFindings(catalog)).toEqual([]);
  });
});
