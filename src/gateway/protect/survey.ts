import { listedIn, type RunWrapper, runWrapperOf } from '../../launch/run-wrapper.js';
import { startsElsewhere } from '../../launch/shell.js';
import { createMask, maskJson } from '../../secrets/mask.js';
import { type Config, type Entry, readConfigs } from './configs.js';
import type { Reach, Selection, Survey, SurveyedServer } from './types.js';
import { whyNotWrapped } from './wrap.js';

/** The `run` line that stands before an entry's server. */
export function wrapperOf({ server, written }: Entry): RunWrapper | undefined {
  return server.protection && runWrapperOf(written.argv.map(({ text }) => text));
}

export function reachOf(entry: Entry): Reach | undefined {
  const wrapper = wrapperOf(entry);
  if (!wrapper) return undefined;
  const [program] = wrapper.command;
  const { read = [], write = [], noSandbox } = entry.server.protection ?? {};
  const reach: Reach = {
    kind: program === undefined ? 'remote' : startsElsewhere(program) ? 'container' : 'local',
    ...(wrapper.flags.has('only-env') && { variables: listedIn(wrapper, 'only-env') }),
    routes: listedIn(wrapper, 'forward'),
    allowAddresses: listedIn(wrapper, 'allow-address'),
    allowHosts: listedIn(wrapper, 'allow-host'),
    denyHosts: listedIn(wrapper, 'deny-host'),
    read,
    write,
    sandbox: !noSandbox,
  };
  return maskJson(reach, createMask()) as Reach;
}

export function surveyEntry(entry: Entry, config: Config): SurveyedServer {
  const { name, client, location, source, transport, disabled, protection } = entry.server;
  const server = {
    id: entry.id,
    name,
    client,
    file: config.file,
    line: location.line ?? 1,
    source,
    transport,
    disabled,
  };
  if (protection) return { ...server, isWrapped: true, runName: protection.name, reach: reachOf(entry) };
  const leftAlone = config.leftAlone ?? config.notOurs ?? whyNotWrapped(entry, config.entries);
  return { ...server, isWrapped: false, ...(leftAlone && { leftAlone }) };
}

export function selectedIn({ entries }: Config, { only }: Selection): Entry[] {
  return entries.filter(({ id }) => !only || only.includes(id));
}

/** Each server in the configs, and whether it is wrapped. Nothing is started. */
export async function surveyServers(selection: Selection = {}): Promise<Survey> {
  const { configs, problems } = await readConfigs(selection.configs);
  const servers = configs.flatMap((config) => selectedIn(config, selection).map((entry) => surveyEntry(entry, config)));
  return { servers, problems };
}
