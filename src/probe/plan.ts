import { messageOf, UsageError } from '../base/errors.js';
import { groupBy } from '../base/group.js';
import { isObject, type JsonObject } from '../base/object.js';
import type { Catalog } from '../model/catalog.js';
import type { Confinement } from '../model/sandbox.js';
import type { CommandTarget, LiveTarget, UrlTarget } from '../model/target.js';
import type { Item } from '../rules/listing.js';
import { capabilitiesOf } from '../rules/surface/capabilities.js';
import { type Entry, type EntryName, entriesOf, keyOf } from './arguments/entries.js';
import { MOST_PARAMETERS, type Parameter, parametersOf } from './arguments/parameters.js';
import { casesFor } from './classes.js';
import type { Conditions, Mode, ProbeSettings } from './settings.js';

/** A stdio command, a loopback URL, or both: a command that serves HTTP at that URL. */
export type ProbeTarget = LiveTarget | (UrlTarget & CommandTarget);

export interface PlannedParameter extends Parameter {
  cases: string[];
}

export interface PlannedTool extends EntryName {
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
  confinement?: Confinement;
  /** Why what a tool changes cannot be thrown away. When this is absent, tools that write or delete are called too. */
  whyEffectsStay?: string | undefined;
  /** Empty when there is nothing to probe. */
  tools: PlannedTool[];
  /** Tools that are left alone. With one that the user did not leave out, which `isGap`, the run cannot pass. */
  skipped: { name: string; reason: string; isGap?: boolean }[];
}

/** The test network has addresses for this many. */
const MOST_URL_PARAMETERS = 250;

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

export function planTools(catalog: Catalog, conditions: Conditions): Pick<ProbePlan, 'tools' | 'skipped'> {
  const { tools: named = [], skipTools = [], whyEffectsStay } = conditions;
  const all = entriesOf(catalog);
  const names = new Set(all.map(({ name }) => name));
  const unknown = [...named, ...skipTools].find((name) => !names.has(name));
  if (unknown !== undefined && !conditions.amongOthers) {
    throw new UsageError(`the server has no tool ${unknown}. It has: ${[...names].slice(0, 30).join(', ') || 'none'}`);
  }

  const plan: Pick<ProbePlan, 'tools' | 'skipped'> = { tools: [], skipped: [] };
  for (const alike of groupBy(all, keyOf).values()) {
    const { name, kind, asTool } = alike.at(-1) as Entry;
    if (named.length > 0 && !named.includes(name)) continue;
    if (skipTools.includes(name)) {
      plan.skipped.push({ name, reason: '--skip-tool names it' });
      continue;
    }
    try {
      const parameters = parametersOf(asTool, overridesFor(asTool, conditions)).map((parameter) => ({
        ...parameter,
        cases: casesFor(parameter).flatMap((one) => (one.whyLeftOut?.(conditions) ? [] : one.id)),
      }));
      if (parameters.length === 0) continue;
      // A call cannot tell two tools of one name apart, so a risk in either counts for both.
      const risk =
        whyEffectsStay && named.length === 0 && !kind && alike.map(({ listed }) => riskOf(listed)).find(Boolean);
      if (risk) plan.skipped.push({ name, reason: risk, isGap: true });
      else plan.tools.push({ name, ...(kind && { kind }), parameters });
    } catch (error) {
      plan.skipped.push({ name, reason: messageOf(error), isGap: true });
    }
  }
  const parameters = plan.tools.flatMap((tool) => tool.parameters);
  const tooMany =
    parameters.length > MOST_PARAMETERS
      ? `${MOST_PARAMETERS} parameters take a string`
      : parameters.filter(({ takes }) => takes.length > 0).length > MOST_URL_PARAMETERS &&
        `${MOST_URL_PARAMETERS} parameters take a URL`;
  if (tooMany) throw new UsageError(`more than ${tooMany}, which is the limit for one run. Choose with --tool`);
  return plan;
}
