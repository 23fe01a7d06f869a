// Preloaded: prints the process's peak resident memory in KiB, as the last line of stderr.
import { writeSync } from 'node:fs';

process.on('exit', () => writeSync(2, `\n${process.resourceUsage().maxRSS}\n`));
