import type { Progress } from '../audit/options.js';
import { clip, reveal } from '../base/reveal.js';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const MOST_LINES = 10;

/** `waiting` is not shown, `done` ends the line, and any other phase is printed as it is. */
export type DisplayedProgress = Omit<Progress, 'phase'> & { phase: string };

export interface ProgressDisplay {
  update(progress: DisplayedProgress): void;
  /** Writes a message above the display. */
  say(message: string): void;
  /** Draws nothing while a question is open. */
  whilePaused<T>(ask: () => Promise<T>): Promise<T>;
  stop(): void;
}

/** A line for each server at work, redrawn in place on stderr. Without a terminal it draws nothing. */
export function showProgress(): ProgressDisplay {
  const { stderr } = process;
  const working = new Map<number, DisplayedProgress & { since: number }>();
  let [done, total, drawn, frame] = [0, 0, 0, 0];
  let isPaused = false;
  let timer: NodeJS.Timeout | undefined;

  function erase(): void {
    if (drawn > 0) stderr.write(`\x1b[${drawn}F\x1b[J`);
    drawn = 0;
  }

  function draw(): void {
    erase();
    if (isPaused || done === total) return;
    const spinner = FRAMES[frame++ % FRAMES.length];
    const lines = [...working.values()].slice(0, MOST_LINES).map(({ name, phase, detail, since }) => {
      const seconds = Math.floor((Date.now() - since) / 1000);
      return `${spinner} ${clip(name, 40)}: ${phase}${detail ? `, ${detail}` : ''}${seconds > 1 ? ` (${seconds} s)` : ''}`;
    });
    if (total > 1) lines.push(`  ${done} of ${total} done`);
    // Wrapping is switched off meanwhile, because a wrapped line would not be erased.
    stderr.write(`\x1b[?7l${lines.map((line) => `${reveal(line)}\n`).join('')}\x1b[?7h`);
    drawn = lines.length;
  }

  return {
    update(progress) {
      if (!stderr.isTTY || process.env.TERM === 'dumb') return;
      const { index, phase } = progress;
      total = progress.total;
      if (phase === 'done') {
        working.delete(index);
        done++;
      } else if (phase !== 'waiting')
        working.set(index, { ...progress, since: working.get(index)?.since ?? Date.now() });
      timer ??= setInterval(draw, FRAME_MS).unref();
    },
    say(message) {
      erase();
      stderr.write(`${message}\n`);
    },
    whilePaused(ask) {
      isPaused = true;
      erase();
      return ask().finally(() => {
        isPaused = false;
      });
    },
    stop() {
      clearInterval(timer);
      erase();
    },
  };
}
