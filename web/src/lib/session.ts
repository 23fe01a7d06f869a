import { createContext, useContext } from 'react';
import type { Session } from '../../../src/ui/protocol.js';

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}

/** A report from another release may name a rule that this one lacks. */
export function ruleOf({ rules }: Session, id: string): { title: string; why?: string } {
  return (Object.hasOwn(rules, id) && rules[id]) || { title: id };
}
