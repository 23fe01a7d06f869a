export const EXIT = { passed: 0, findings: 1, usage: 2, incomplete: 3 } as const;
