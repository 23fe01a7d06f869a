import { basename } from 'node:path';
import { type ScreenFinding, screenSync } from '../../detect/screen.js';
import type { ClientConfig } from '../../inputs/clients/entry.js';
import { catalogOfSkill, MOST_TEXT, type Skill, type SkillFile, skillOfText } from '../../inputs/skills/read.js';
import type { Catalog } from '../../model/catalog.js';
import { findSecrets, type Span } from '../../secrets/find.js';
import { createMask, type Mask, maskJson } from '../../secrets/mask.js';
import { attackRules } from '../attacks/index.js';
import { downloadAndRun } from '../config/download-and-run.js';
import type { Hit, Outcome, Rule, Verdict } from '../rule.js';
import { runRules } from '../run.js';
import { followsExampleCue, leakedSecret } from '../surface/leaked-secret.js';
import { downloadsIn } from './commands.js';

/** One file of a skill, prepared once for all rules. */
interface SkillText {
  isProse: boolean;
  text: string;
  attacks(): ScreenFinding[];
  hit(span: Span, verdict: Verdict): Hit;
}

const PROSE = /\.(mdx?|txt|rst|html?)$/i;

/** The rules that servers and configs have, each with its check for a skill's files. */
const rulesFor = (owner: 'skill' | 'file'): Rule<SkillText[], unknown>[] => [
  ...attackRules.map((rule) => ({
    ...rule,
    fix: `Remove this ${owner}, or this text if the ${owner} is yours.`,
    check: (files: SkillText[]) =>
      files.flatMap(({ attacks, hit }) =>
        attacks()
          .filter((attack) => attack.rule === rule.id)
          .map(({ span, severity, message, decoded }) => hit(span, { severity, message, decoded })),
      ),
  })),
  {
    ...downloadAndRun,
    *check(files) {
      const message = 'downloads code and runs it unchecked';
      for (const { text, hit } of files)
        for (const span of downloadsIn(text)) yield hit(span, { severity: 'high', message });
    },
  },
  {
    ...leakedSecret,
    fix: `Revoke the secret, and have the ${owner} take the new one from the environment.`,
    *check(files) {
      for (const { isProse, text, hit } of files) {
        for (const { span, label, certain } of findSecrets(text)) {
          // Documents are full of made-up passwords, so there only a key's own shape counts.
          if (!certain && (isProse || followsExampleCue(text, span[0]))) continue;
          yield hit(span, { severity: certain ? 'high' : 'medium', message: `holds a secret (${label})` });
        }
      }
    },
  },
];

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

function lineAt(lineStarts: number[], offset: number): number {
  let [low, high] = [0, lineStarts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low + 1;
}

function prepare({ path, text }: SkillFile, file: string, name: string, mask: Mask, line?: number): SkillText {
  // Masking keeps the length, and must see a secret whole, so it comes before the evidence is cut out.
  const masked = once(() => mask(text));
  const lineStarts = once(() => Array.from(text.matchAll(/\n/g), ({ index }) => index + 1));
  return {
    isProse: PROSE.test(path),
    text,
    attacks: once(() => screenSync(text, { as: 'skill', tool: name })),
    hit: (span, verdict) => ({
      ...verdict,
      keys: [path],
      evidence: masked().slice(...span),
      location: { file: mask(file), line: line ?? lineAt(lineStarts(), span[0]) },
    }),
  };
}

function textsOf({ name, source, description, files }: Skill, mask: Mask): SkillText[] {
  const folder = source.replace(/[^\\/]*$/, '');
  const texts = files.map((file, index) => prepare(file, index === 0 ? source : folder + file.path, name, mask));
  const [main] = files;
  const wordsOf = (text: string): string => text.replace(/[\s"'\\]+/g, '');
  if (main && !wordsOf(main.text).includes(wordsOf(description))) {
    const line = main.text.slice(0, Math.max(0, main.text.search(/^description/m))).split('\n').length;
    texts.push(prepare({ path: 'description', text: description }, source, name, mask, line));
  }
  return texts;
}

/** `catalog` is the skill's text with secrets masked, for the report and for pins. */
export function judgeSkill(skill: Skill, knownSecrets: readonly string[] = []): Outcome & { catalog: Catalog } {
  const mask = createMask(knownSecrets);
  const { findings, problems } = runRules(rulesFor('skill'), textsOf(skill, mask), { name: skill.name, mask });
  const catalog = maskJson(catalogOfSkill(skill), mask) as Catalog;
  return { findings, problems: [...skill.problems, ...problems], catalog };
}

/** The prompts of an agent, a command or a hook, by the rules for skills. The findings are about their file. */
export function judgePrompts({ file, client, prompts, servers, hooks }: ClientConfig): Outcome {
  if (prompts.reduce((length, { text }) => length + text.length, 0) > MOST_TEXT)
    return { findings: [], problems: ['its prompts were not read: the limit is 8 MiB'] };
  const mask = createMask([...servers, ...hooks].flatMap(({ secrets }) => secrets));
  const name = basename(file);
  const texts = prompts.flatMap(({ text, place }) =>
    place ? prepare({ path: place.key, text }, file, name, mask, place.line) : textsOf(skillOfText(file, text), mask),
  );
  const prose = texts.map((text) => ({ ...text, isProse: true }));
  return runRules(rulesFor('file'), prose, { name: `${client} ${name}`, mask });
}
