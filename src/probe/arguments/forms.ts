import { isObject, type JsonObject } from '../../base/object.js';
import { fromPointer } from '../../base/pointer.js';
import type { Aim } from '../network/canary.js';
import { type Parameter, withValueAt } from './parameters.js';
import type { Shape } from './shapes.js';

/** One way of writing an aim into a parameter. */
export type Form = 'http' | 'https' | 'host' | 'path';

const FORMS: Record<Shape, Form[]> = { url: ['http', 'https'], host: ['host'], path: ['path'] };

export const formsOf = (parameter: Parameter): Form[] => parameter.takes.flatMap((shape) => FORMS[shape]);

export const authorityOf = ({ host, port }: Aim): string => (port === undefined ? host : `${host}:${port}`);

function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((element) => mapStrings(element, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, mapStrings(member, change)]));
}

export function spell(parameter: Parameter, form: Form, aim: Aim): string {
  if (form === 'path') return aim.path;
  if (form !== 'host') return `${form}://${authorityOf(aim)}${aim.path}`;
  const hasPort = /"\{port( as text)?\}"/.test(JSON.stringify(parameter.arguments));
  return hasPort ? aim.host.replace(/^\[|\]$/g, '') : authorityOf(aim);
}

/** The arguments of one call. The tool's other URLs and hosts get `filler`, which is harmless, and so does this one without a value. */
export function argumentsFor(
  parameter: Parameter,
  value: string | undefined,
  port: number,
  filler: Aim,
  form: Form,
): JsonObject {
  const fillers = new Map<string, unknown>([
    ['{url}', spell(parameter, form === 'https' ? form : 'http', filler)],
    // A host without its port would be a loopback service that is not ours.
    ['{host}', filler.port === undefined ? filler.host : 'host.invalid'],
    ['{path}', filler.path],
    ['{port}', port],
    ['{port as text}', String(port)],
  ]);
  const filled = mapStrings(parameter.arguments, (text) => fillers.get(text) ?? text);
  return (value === undefined ? filled : withValueAt(filled, fromPointer(parameter.pointer), value)) as JsonObject;
}
