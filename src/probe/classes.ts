import type { Parameter } from './arguments/parameters.js';
import { commandInjection } from './command-injection/index.js';
import type { FaultClass, ProbeCase } from './fault-class.js';
import { pathTraversal } from './path-traversal/index.js';
import { ssrf } from './ssrf/index.js';

/** In the order that they run. Each may show what a parameter is for, which spares those after it. */
export const FAULT_CLASSES: FaultClass[] = [commandInjection, pathTraversal, ssrf];

export const casesFor = (parameter: Parameter): ProbeCase[] => FAULT_CLASSES.flatMap((one) => one.casesFor(parameter));
