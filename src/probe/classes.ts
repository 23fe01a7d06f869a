import type { Parameter } from './arguments/parameters.js';
import type { FaultClass, ProbeCase } from './fault-class.js';
import { ssrf } from './ssrf/index.js';

/** In the order that they run. */
export const FAULT_CLASSES: FaultClass[] = [ssrf];

export const casesFor = (parameter: Parameter): ProbeCase[] => FAULT_CLASSES.flatMap((one) => one.casesFor(parameter));
