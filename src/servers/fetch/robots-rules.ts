import robotsModule from 'robots-parser';

// Its types describe a default export, but the CommonJS module is the function itself.
const parseRobots = robotsModule as unknown as typeof robotsModule.default;

/** The number of the line of a robots.txt that forbids the URL, or '' when it is allowed. */
export function forbiddingLine(rules: string, url: string, userAgent: string): string {
  const robots = parseRobots(url, rules);
  return robots.isDisallowed(url, userAgent) ? String(robots.getMatchingLineNumber(url, userAgent)) : '';
}
