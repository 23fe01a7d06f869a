// usage: download.mjs OPTIONS URL...  A process of its own, because Node reads NODE_EXTRA_CA_CERTS only at start.
import { createGuard } from 'mcp-atalaya/guard';
import { DOORS } from './doors.mjs';

const [options, ...urls] = process.argv.slice(2);
const guard = createGuard(JSON.parse(options));
const results = {};
for (const [door, download] of Object.entries(DOORS)) {
  results[door] = [];
  for (const url of urls) results[door].push(await download(guard, url).catch((error) => (error.cause ?? error).code));
}
console.log(JSON.stringify(results));
