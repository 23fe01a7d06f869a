// For `node --import`: gives a child process the test names.
import dns from 'node:dns';
import { fakeLookup } from './names.mjs';

dns.lookup = fakeLookup();
