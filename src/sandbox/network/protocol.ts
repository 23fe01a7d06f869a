/** What the parent asks of the process inside the namespace. */
export type Order =
  { action: 'listen' | 'dial' | 'bind'; host: string; port: number } | { action: 'own'; ranges: string[] };

export type Request = Order & { id: number };

/** A socket travels beside it. The id 0 says that the namespace is set up. */
export interface Reply {
  id: number;
  error?: string | undefined;
}
