import { isObject, type JsonObject } from '../../base/object.js';
import type { Hit, Outcome, Rule, RuleGroup } from '../rule.js';
import { runRules } from '../run.js';

const saved = (HttpTokens: string): unknown => ({
  Reservations: [
    { Instances: [{ InstanceId: 'i-0123456789abcdef0', MetadataOptions: { HttpEndpoint: 'enabled', HttpTokens } }] },
  ],
});

export const imdsv1Enabled: Rule<{ instances: JsonObject[]; file: string }, unknown> = {
  id: 'imdsv1-enabled',
  kind: 'weakness',
  owasp: ['MCP01', 'MCP07', 'ASI03'],
  title: 'An EC2 instance does not require IMDSv2',
  why: "Without tokens, one GET request from a tool with SSRF returns the credentials of the instance's role.",
  fix: 'Require tokens: aws ec2 modify-instance-metadata-options --instance-id ID --http-tokens required',
  examples: { flags: [['high', '', saved('optional')]], passes: [saved('required')] },
  check: ({ instances, file }) => instances.flatMap((instance) => judgeInstance(instance, file)),
};

const GONE = new Set<unknown>(['terminated', 'shutting-down']);

const membersOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);

/** The whole output, or what the usual `--query` expressions leave: lists of reservations or of instances. */
function instancesIn(document: unknown): JsonObject[] | undefined {
  if (isObject(document) && Array.isArray(document.Reservations)) {
    const { Reservations } = document;
    const isEc2 = Reservations.every((reservation) => isObject(reservation) && Array.isArray(reservation.Instances));
    return isEc2 ? Reservations.flatMap(({ Instances }) => Instances).filter(isObject) : undefined;
  }
  const entries = membersOf(document)
    .flat()
    .flatMap((entry) => (isObject(entry) && 'Instances' in entry ? membersOf(entry.Instances) : [entry]));
  const instances = entries.filter(isObject).filter((entry) => 'InstanceId' in entry);
  const isEc2 = instances.length === entries.length && instances.some((entry) => 'MetadataOptions' in entry);
  return isEc2 ? instances : undefined;
}

function judgeInstance(instance: JsonObject, file: string): Hit[] {
  const options = isObject(instance.MetadataOptions) ? instance.MetadataOptions : {};
  const isGone = isObject(instance.State) && GONE.has(instance.State.Name);
  if (isGone || options.HttpTokens === 'required' || options.HttpEndpoint === 'disabled') return [];

  const id = typeof instance.InstanceId === 'string' ? instance.InstanceId : '(no InstanceId)';
  const tag = membersOf(instance.Tags)
    .filter(isObject)
    .find(({ Key }) => Key === 'Name')?.Value;
  const label = typeof tag === 'string' && tag ? `${id} (${tag})` : id;
  const tokens = typeof options.HttpTokens === 'string' ? options.HttpTokens : undefined;
  const fault = tokens ? 'answers metadata requests without a token' : 'is not shown to require metadata tokens';
  const stake = instance.IamInstanceProfile ? "its role's credentials" : 'its user data';
  const hit: Hit = {
    subject: { name: id },
    severity: 'high',
    evidence: `${id}: HttpTokens is ${tokens ?? 'not set'}`,
    message: `the instance ${label} in ${file} ${fault}, so any SSRF on it can read ${stake}`,
    // The fix is a command to paste, so only a well-formed id goes into it.
    fix: /^i-[0-9a-z]+$/.test(id) ? imdsv1Enabled.fix.replace(' ID ', ` ${id} `) : imdsv1Enabled.fix,
  };
  return [hit];
}

/** Undefined when the JSON is not the output of `aws ec2 describe-instances`. */
export function judgeInstances(document: unknown, file: string): Outcome | undefined {
  const instances = instancesIn(document);
  return instances && runRules([imdsv1Enabled], { instances, file }, { name: file });
}

export const imdsGroup: RuleGroup = {
  title: 'Cloud instances',
  rules: [imdsv1Enabled],
  judgeExample: (document) => judgeInstances(document, 'instances.json') as Outcome,
};
