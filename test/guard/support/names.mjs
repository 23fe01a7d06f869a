export const PUBLIC = '127.0.0.2';
export const CANARY = '127.0.0.1';

const FIXED = {
  localhost: [CANARY],
  'inner.example': [CANARY],
  'mixed.example': [PUBLIC, CANARY],
  'mapped.example': [`::ffff:${CANARY}`],
  'empty.example': [],
};

/** Stands in for `dns.lookup`. It knows only loopback addresses, and never asks a real resolver. */
export function fakeLookup() {
  const asked = [];
  const answersFor = (name) => {
    if (/^[\d.]+$/.test(name)) return [name];
    if (name === 'rebind.example') return asked.includes(name) ? [CANARY] : [PUBLIC];
    return FIXED[name] ?? (/(^|\.)(public|xn--espaa-rta)\.example$/.test(name) ? [PUBLIC] : undefined);
  };
  const lookup = (name, options, callback = options) => {
    const answers = answersFor(name)?.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    asked.push(name);
    if (!answers) process.nextTick(callback, Object.assign(new Error(`ENOTFOUND ${name}`), { code: 'ENOTFOUND' }));
    else if (options.all) process.nextTick(callback, null, answers);
    else process.nextTick(callback, null, answers[0]?.address, answers[0]?.family);
  };
  return Object.assign(lookup, { asked });
}
