import { messageOf, UsageError } from '../base/errors.js';
import { isObject, type JsonObject } from '../base/object.js';
import type { Catalog } from '../model/catalog.js';
import type { CommandTarget, LiveTarget, UrlTarget } from '../model/target.js';
import { type Item, toListing } from '../rules/listing.js';
import { capabilitiesOf } from '../rules/surface/capabilities.js';
import { MOST_PARAMETERS, type Parameter, parametersOf } from './arguments/parameters.js';
import { casesFor } from './classes.js';
import type { Mode, ProbeSettings } from './settings.js';

/** A stdio command, a loopback URL, or both: a command that serves HTTP at that URL. */
export type ProbeTarget = LiveTarget | (UrlTarget & CommandTarget);

export interface PlannedParameter extends Parameter {
  cases: string[];
}

export interface PlannedTool {
  name: string;
  parameters: PlannedParameter[];
}

/** What a probe would do. Plain data: tools, parameters and cases may be taken out before it runs. */
export interface ProbePlan {
  /** As it was given, secrets included. Show `source` instead. */
  target: ProbeTarget;
  settings: ProbeSettings;
  name: string;
  /** The command or URL, secrets masked. */
  source: string;
  mode: Mode;
  /** Why it has that mode. */
  reason: string;
  /** Empty when there is nothing to probe. */
  tools: PlannedTool[];
  /** Tools that are left alone. With one that the user did not leave out, which `isGap`, the run cannot pass. */
  skipped: { name: string; reason: string; isGap?: boolean }[];
}

function riskOf(tool: Item): string | undefined {
  const { annotations } = tool.value;
  const capabilities = capabilitiesOf(tool);
  const risk = (['executes', 'deletes', 'writes'] as const).find((name) => capabilities.includes(name));
  if (risk) return `it ${risk === 'executes' ? 'runs commands' : risk}`;
  if (!isObject(annotations) || annotations.readOnlyHint === true) return undefined;
  if (annotations.destructiveHint === true) return 'it is marked as destructive';
  return annotations.readOnlyHint === false ? 'it is marked as not read-only' : undefined;
}

/** A named tool gets all of `--args`. Otherwise a tool gets the members that it declares. */
function overridesFor(tool: Item, { args = {}, tools = [] }: ProbeSettings): JsonObject {
  const { inputSchema } = tool.value;
  const declared = isObject(inputSchema) && isObject(inputSchema.properties) ? inputSchema.properties : {};
  return tools.length === 1 ? args : Object.fromEntries(Object.entries(args).filter(([name]) => name in declared));
}

export function planTools(catalog: Catalog, mode: Mode, settings: ProbeSettings): Pick<ProbePlan, 'tools' | 'skipped'> {
  const { tools: named = [], skipTools = [] } = settings;
  // A call cannot tell two tools of one name apart, so a risk in either counts for both.
  const all = toListing(catalog).tools.filter((tool) => typeof tool.value.name === 'string');
  const listed = new Map(all.map((tool) => [tool.name, tool]));
  const risks = new Map(all.map((tool) => [tool.name, riskOf(tool)] as const).filter(([, risk]) => risk));
  const unknown = [...named, ...skipTools].find((name) => !listed.has(name));
  if (unknown !== undefined) {
    const names = [...listed.keys()].slice(0, 30).join(', ');
    throw new UsageError(`the server has no tool ${unknown}. It has: ${names || 'none'}`);
  }

  const plan: Pick<ProbePlan, 'tools' | 'skipped'> = { tools: [], skipped: [] };
  for (const [name, tool] of listed) {
    if (named.length > 0 && !named.includes(name)) continue;
    if (skipTools.includes(name)) {
      plan.skipped.push({ name, reason: '--skip-tool names it' });
      continue;
    }
    try {
      const parameters = parametersOf(tool, overridesFor(tool, settings)).map((parameter) => ({
        ...parameter,
        cases: casesFor(parameter).flatMap((one) => (one.whyLeftOut?.(mode, settings) ? [] : one.id)),
      }));
      if (parameters.length === 0) continue;
      const risk = named.length === 0 && risks.get(name);
      if (risk) plan.skipped.push({ name, reason: risk, isGap: true });
      else plan.tools.push({ name, parameters });
    } catch (error) {
      plan.skipped.push({ name, reason: messageOf(error), isGap: true });
    }
  }
  const count = plan.tools.flatMap((tool) => tool.parameters).length;
  if (count > MOST_PARAMETERS) {
    throw new UsageError(
      `more than ${MOST_PARAMETERS} parameters take a URL, which is the limit for one run. Choose with --tool`,
    );
  }
  return plan;
}
