import type { Socket } from 'node:net';
import { Roster } from '../guard/roster.js';

interface Client {
  socket: Socket;
  /** Requests and tunnels that have not ended. */
  unanswered: number;
  bytes: number;
  quietMs: number;
}

const CLIENT = Symbol('client');
type ClientSocket = Socket & { [CLIENT]?: Client };

// A peer that has vanished looks like one that has only stopped sending, so that state gets less patience.
const HALF_CLOSED_IDLE_MS = 30_000;

/** The open connections. One sweep closes the silent ones, which costs far less than a timer on each socket. */
export class Clients {
  readonly #open = new Roster<Client>();
  readonly #sweeper: NodeJS.Timeout;

  constructor(idleMs: number) {
    const stepMs = Math.min(idleMs / 4, 1_000);
    this.#sweeper = setInterval(() => this.#sweep(stepMs, idleMs), stepMs).unref();
  }

  add(socket: ClientSocket): void {
    const client = { socket, unanswered: 0, bytes: -1, quietMs: 0 };
    socket[CLIENT] = client;
    socket.on('close', this.#open.add(client));
  }

  /** Notes that a request began (1) or ended (-1), and gives how many the connection has under way. */
  count(socket: ClientSocket, change: 1 | -1): number {
    const client = socket[CLIENT];
    if (client) client.unanswered += change;
    return client?.unanswered ?? 0;
  }

  closeUnused(): void {
    for (const { socket, unanswered } of this.#open.items()) if (unanswered === 0) socket.destroySoon();
  }

  closeAll(): void {
    clearInterval(this.#sweeper);
    for (const { socket } of this.#open.items()) socket.destroy();
  }

  #sweep(stepMs: number, idleMs: number): void {
    for (const client of this.#open.items()) {
      const { socket } = client;
      // Every byte of a request or a tunnel passes the client's socket, so it speaks for both sides.
      const bytes = socket.bytesRead + socket.bytesWritten;
      client.quietMs = bytes === client.bytes ? client.quietMs + stepMs : 0;
      client.bytes = bytes;
      const isHalfClosed = socket.readableEnded || socket.writableFinished;
      if (client.quietMs >= Math.min(idleMs, isHalfClosed ? HALF_CLOSED_IDLE_MS : idleMs)) socket.destroy();
    }
  }
}
