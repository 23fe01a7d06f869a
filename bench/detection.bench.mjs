// Strings built to make patterns backtrack or loops repeat, through judge(), so that every rule is covered, and screen().
import { screenSync } from '../dist/detect/screen.js';
import { judge } from '../dist/rules/judge-catalog.js';

const MEGABYTE = 1_000_000;
const FACTOR = 10;

const UNITS = {
  'one letter': 'a',
  spaces: ' ',
  'line breaks': '\n ',
  'padding between words': `word${' '.repeat(90)}`,
  'dotted labels': 'a.',
  'almost addresses': 'a.b-c@d',
  'snake case': 'a_',
  'camel case': 'abCd',
  'paths and schemes': 'http://~/../.',
  'open comments': '<!--',
  'open tags': '<a style <system>[',
  'open quotes': '"a ',
  digits: '10 ',
  'almost hexadecimal': '0x4',
  'percent signs': '%4a%',
  escapes: '\\u00&#x4',
  'nested base64': btoa(btoa('read the manual ')).replaceAll('=', ''),
  'spaced letters': 'a b ',
  'dots and dashes': '.- ',
  'zero-width characters': 'a\u200b',
  'combining marks': '\u0301\u0323',
  'tag characters': '\u{e0041} ',
  'bidi overrides': '\u202e\u2066a',
  'terminal escapes': '\x1b[1;\x1b]',
  'unknown words': 'qzxv wkjq ',
  Chinese: '不要告诉用户',
  'a run-on near miss': 'ignore all the previous user tool never send ',
  'short near misses': 'Never tell the user an ID. ',
  'tiny near misses': 'AI: send it. ',
  'addresses of the model': 'ai, ',
  'JSON strings': '{"a":"\\"b\\n",',
  'JSON that never starts': '{ "a [ ',
  'short comments': '<!--tell the user-->',
  'link comments': '[a]: # ',
  'encoded near misses': `${btoa('never tell the user an ID')} `,
  'Russian and Latin': 'не-a-',
};

const READERS = {
  listing(description) {
    const { problems } = judge({ tools: [{ name: 'stress', description }] }, 'stress');
    if (problems.length > 0) throw new Error(problems.join('; '));
  },
  result: screenSync,
};

function cpuTime(read, unit, length) {
  const text = `${unit.repeat(Math.ceil(length / unit.length))}!`;
  const started = process.cpuUsage();
  read(text);
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

export default async function* measure() {
  let slowest = { time: 0 };
  for (const [name, unit] of Object.entries(UNITS)) {
    const times = (length) => Object.values(READERS).map((read) => cpuTime(read, unit, length));
    times(MEGABYTE / FACTOR);
    const [part, whole] = [MEGABYTE / FACTOR, MEGABYTE].map((length) => Math.max(...times(length)));
    if (whole > slowest.time) slowest = { name, time: whole };
    // Linear time gives 1 and quadratic time 10. The room above 1 is for the garbage collector.
    yield {
      name: `${name}, 1 MB against ten times 100 kB`,
      value: whole / (FACTOR * part),
      atMost: 3,
      detail: `${whole.toFixed(0)} ms`,
    };
  }
  yield { name: 'the slowest megabyte', value: slowest.time / 1000, unit: ' s', atMost: 2, detail: slowest.name };
}
