import { messageOf } from '../base/errors.js';
import { VERSION } from '../base/version.js';
import { REGISTRY } from '../formats/render.js';
import type { LlmOptions } from '../review/settings.js';
import { describeReviewer } from '../review/settings.js';
import { allRules } from '../rules/index.js';
import { describeTarget } from '../secrets/describe-target.js';
import { filesToWrite } from './project.js';
import type { LabVariant, Session } from './protocol.js';
import type { AuditSettings } from './runs/audit-work.js';
import { LABS } from './runs/targets.js';

function reviewerOf(llm: LlmOptions): Session['reviewer'] {
  try {
    const { endpoint, model } = describeReviewer(llm);
    return { endpoint, model };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function describeSession(historyFolder: string, { llm = {}, project }: AuditSettings): Session {
  const commandOf = (variant: LabVariant): string => describeTarget(LABS[variant]).source;
  return {
    version: VERSION,
    historyFolder,
    labs: {
      vulnerable: commandOf('vulnerable'),
      clean: commandOf('clean'),
      fetcher: commandOf('fetcher'),
      files: commandOf('files'),
    },
    reviewer: reviewerOf(llm),
    project: filesToWrite(project),
    formats: Object.entries(REGISTRY).map(([name, { load, ...facts }]) => ({ name, ...facts })),
    rules: Object.fromEntries(allRules.map(({ id, title, why }) => [id, { title, why }])),
  };
}
